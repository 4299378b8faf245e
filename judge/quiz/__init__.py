"""Quizzes: forms, marking, the teacher's decisions and reports. Nothing here touches a terminal.

composing.compose -> Gradebook.keep_forms -> sheet and answer_sheet, or Gradebook.open_paper
answers.read_answers or papers.as_answers -> marking.mark <-> settling
report.results_of -> Gradebook.record or Gradebook.compare -> report.build_report -> exports
"""
