"""The pages that the service serves. They use nothing but its public API."""
