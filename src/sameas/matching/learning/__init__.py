"""Learning from answers: a correction to the log-odds of a pair. docs/review.md gives the rules.

One logistic model serves names and rows, and both the chance of a yes and a matcher's score. It
takes what the shipped model says as given, and is fitted only to how the answers depart from it.
"""
