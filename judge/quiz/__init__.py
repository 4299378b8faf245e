"""Quizzes: forms, marking, the teacher's decisions and reports. Nothing here touches a terminal.

composing.compose -> Gradebook.keep_forms -> sheet and answer_sheet, or Gradebook.open_paper
answers.read_answers or papers.as_answers -> marking.mark <-> settling
report.build_report (which records the results in a Gradebook) -> page and tables
"""
