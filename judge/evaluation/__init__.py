"""Measuring the judge on files of labelled pairs, and fitting its coefficients to them."""
