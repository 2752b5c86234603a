"""Solvers for linear, nonlinear, robust and orthogonal-distance regression."""
