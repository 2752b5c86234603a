"""Formulas as data: parsed, differentiated, evaluated and printed, never executed."""
