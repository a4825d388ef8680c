"""Surveys: generating and measuring many maps, on many processes or machines."""
