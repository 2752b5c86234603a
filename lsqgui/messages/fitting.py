"""Messages about options, formulas and fits."""

FITTING = {
    # Options
    "bad_degree": "The degree must be a whole number from 0 to {most}, or auto, not {value}.",
    "bad_peak_count": "The number of peaks must be from 1 to the limit of {most}, not {value}.",
    "bad_penalty": "A penalty must be 0, a positive number or auto, not {value}.",
    "bad_level": "The confidence level must lie between 0 and 1, such as 0.95, not {value}.",
    "bad_choice": "{option} must be one of {choices}, not {value}.",
    "bad_new_reading": "A new reading's σ or weight must be a positive number, not {value}.",
    "bad_replicates": "Replicates must be a whole number of at least 1, not {value}.",
    "bad_range": "A range is two numbers, the lower first, such as 0:10, not {value}.",
    "either_or": "Give either {first} or {second}, not both.",
    "bad_training": "The learning rate must be positive, and epochs a whole number from 1 to "
    "{most}.",
    "bad_setting": "{name} needs a finite number, not {value}.",
    "bad_assignment": "Write this as name=value, such as a=1, not {value}.",
    "bad_rows": "Rows are numbers and ranges, such as 3,7-9, not {value}.",
    "no_such_parameter": "The model has no parameter {name}. Its parameters are: {names}.",
    "model_name_taken": "“{name}” is already a library model or a formula. Choose another name.",
    # Incompatible options
    "needs_formula": "Start values, fixed values and bounds belong to a formula, not to a "
    "polynomial. Write it as a formula, such as a+b*x.",
    "needs_series": "Sharing a parameter needs several series: a group column or several y.",
    "formula_lasso": "The lasso drops terms from a polynomial; a formula has none to drop.",
    "formula_scaled": "A formula's parameters have no common scale, so its penalty must be raw.",
    "formula_solver": "Formulas are solved by Levenberg-Marquardt; the other solvers are for "
    "polynomials.",
    "solver_plain": "The textbook solvers handle squared errors in y for one curve, with or "
    "without ridge.",
    "x_errors_need_y_errors": "Errors in x can only be weighed against errors in y, so a σ or "
    "weight column is needed too.",
    "x_errors_plain": "Errors in x need least squares with no penalty.",
    "x_errors_one_x": "Errors in x need a fit with one x column.",
    "share_plain": "Shared parameters need a fixed model with no penalty.",
    # Formulas
    "formula_unexpected": "“{text}” is not expected here.",
    "formula_unfinished": "The formula ends too soon.",
    "formula_unclosed": "This “{text}” is never closed.",
    "formula_unclear_product": "It is unclear what “{text}” multiplies. Add brackets, as in "
    "1/(2x) or e^(2x), or write *.",
    "formula_needs_brackets": "{text} is a function; write {text}(…).",
    "formula_unknown_function": "There is no function {text}. To multiply, write {text}*(…).",
    "formula_unknown_column": "There is no column “{text}”.",
    "formula_arguments": "{text} takes {count} argument.|{text} takes {count} arguments.",
    "formula_needs_condition": "Begin with a condition, as in where(x < a, b, c).",
    "formula_left_side": "Only “y =” may stand on the left. To fit ln(y), add a computed column.",
    "formula_uses_y": "y is what the formula gives, so it cannot be part of it. Rename it.",
    "formula_lost_star": "“{text}” would be read as one name. Did you mean {suggestion}?",
    "formula_other_variable": "The formula has no x. Did you mean {suggestion}?",
    "formula_no_variable": "“{text}” is no library model, and as a formula it has no {name}. Write "
    "one such as a*exp(-b*{name}).",
    "formula_which_x": "With several x columns, write {names}.",
    "formula_no_parameter": "The formula has no parameter to fit. Use a letter for each unknown.",
    "formula_not_finite": "A constant in the formula is infinite or undefined.",
    "formula_too_long": "The formula is longer than the limit of {most} characters.",
    "formula_too_deep": "The formula is nested deeper than the limit of {most} levels.",
    "formula_too_many_terms": "The formula chains more than the limit of {most} operations.",
    "formula_too_many_parameters": "The formula has more than the limit of {most} parameters.",
    # Data
    "not_numbers": "{name} must hold real numbers only. Convert text and dates first.",
    "not_finite": "{name} is missing or infinite in row {row}. Remove or correct that row.",
    "bad_shape": "{name} has shape {shape}, but one value is needed for each of {count} rows.",
    "not_indices": "{name} must be a boolean mask, or whole-number indices from 0.",
    "index_out_of_range": "{name} index {index} is out of range for {count} rows.",
    "needs_expression": "This format needs an expression, and the Python function {name} could not "
    "be traced to one. Export the curve as CSV, or give the model as a formula.",
    "function_in_project": "A project cannot store a Python function. Give the model as a formula.",
    "wrong_predictor_count": "Each point needs {count} x value.|Each point needs {count} x values.",
    "no_points": "There are no points to fit. Add some, include some, or widen the range.",
    "nothing_to_fit": "Degree 0 through the origin leaves nothing to fit. Raise the degree.",
    "constant_x": "All x values are equal ({value}), so no curve is defined. Choose another x "
    "column, or degree 0 for the mean.",
    "too_few_x": "Degree {degree} needs {needed} distinct x values, but the data have {found}. "
    "Lower the degree, add points or use a ridge penalty.",
    "too_few_nonzero_x": "Degree {degree} through the origin needs {needed} distinct non-zero x "
    "values, but the data have {found}. Lower the degree or add points.",
    "too_many_terms": "This polynomial has {count} terms; the limit is {most}. Lower the degree.",
    "too_few_points": "The formula has {needed} free parameters, but there are only {found} "
    "points. Add points, or fix a parameter.",
    "collinear": "These terms are exactly collinear, so their effects cannot be told apart: "
    "{names}. Remove one, or use a ridge penalty.",
    "constant_term": "The term {names} adds nothing to the others on these data. Remove its "
    "column, or lower the degree.",
    "undefined_rows": "The formula is undefined in row {rows}. Exclude it or change the formula.|"
    "The formula is undefined in {count} rows: {rows}. Exclude them or change the formula.",
    "bad_x_sigma": "Row {row} needs an x uncertainty of 0 or more. Correct it or exclude the row.",
    "too_many_series": "“{name}” has {count} different values; the limit is {most} series.",
    "too_many_shared": "Fitting these series together needs more than the limit of {most} "
    "parameters. Share more of them, or fit fewer series.",
    "normal_equations_failed": "The normal equations lost every digit on these data. Use the "
    "default solver.",
    "out_of_range": "The numbers are too large or too small to square (beyond about 1e±130). "
    "Change their units.",
    "coefficients_out_of_range": "The coefficients would not fit in a floating-point number. "
    "Lower the degree or change the units of x.",
    "missing_weight": "Row {row} has no {name}. Fill it in or exclude the row.",
    "bad_weight": "Row {row} has {name} = {value}, but it must be positive and finite. Correct it "
    "or exclude the row.",
    "bad_rule_weight": "The weight {rule} is infinite or negative in row {row}. Exclude that row "
    "or choose other weights.",
    "text_group": "The formula uses the group column “{name}”, whose value is text in this series. "
    "Group by a column of numbers, or rename the parameter.",
    "log_dose.negative": "This model needs doses, but “{name}” has negative values. If it is the "
    "logarithm of the dose, choose “Dose-response, 4PL on log dose” (4pl-log), or fit against a "
    "computed column 10^x.",
    "log_dose.named": "This model needs doses, but “{name}” is a logarithm. Choose “Dose-response, "
    "4PL on log dose” (4pl-log), or fit against a computed column 10^x.",
    "temperature_scale.typed": "The formula divides by the temperature, which must be in kelvin, "
    "but “{name}” is not. For °C write (x+273.15) in place of x.",
    "temperature_scale.unknown": "This model needs kelvin, but “{name}” looks like °C. Add the "
    "unit to the column's name, as in “T (°C)” or “T (K)”, or fit against x+273.15.",
    # Prediction and inversion
    "flat_curve": "The curve is flat, so y does not determine x. Choose a model with a slope.",
    "invert_needs_one_x": "Solving for x needs a fit with one x column.",
    "needs_new_weight": "A prediction interval needs the new reading's σ or weight.",
    "extrapolation": "{count} prediction lies outside the data's range.|"
    "{count} predictions lie outside the data's range.",
    "no_solution": "No x in the data's range gives y = {y}.",
    "open_interval": "The data do not bound the x that gives y = {y}.",
    # Warnings
    "not_converged": "The fit did not converge, so these values are not a minimum. Try a simpler "
    "model, or give start values.",
    "not_converged.slow": "The solver had not converged after {epochs} epochs. Raise the epochs "
    "or change the learning rate.",
    "not_converged.diverged": "The solver diverged after {epochs} epochs. Lower the learning rate.",
    "lost_digits": "The normal equations lost digits: about {digits} are right, of the 16 that a "
    "number holds.",
    "at_bound": "{names} sits at a bound, so it has no error.|{names} sit at bounds, so they have "
    "no errors.",
    "at_bound.default": "{names} sits at a default bound that keeps its meaning, so it has no "
    "error. The data may not hold this shape. A bound of your own replaces the default.|{names} "
    "sit at default bounds that keep their meaning, so they have no errors. The data may not hold "
    "this shape. Bounds of your own replace the defaults.",
    "undetermined.redundant": "The data do not determine {names}: it has no effect on the curve."
    "|{names} are redundant: the data determine only a combination of them. Fix or remove one.",
    "undetermined.vague": "{names} is poorly determined: quite different values fit as well.|"
    "{names} are poorly determined: quite different values fit as well.",
    "better_minimum": "This is the minimum nearest to the start values. Without them there is a "
    "better one, with RSS {rss}.",
    "opposite_asymmetry": "The data are asymmetric the other way: the model {model} fits "
    "better, with RSS {rss}.",
    "start_abandoned": "The start values led to no usable minimum, so this is the one that the "
    "search found.",
    "overfitting": "This fit is overfitting: it follows the noise, and predicts left-out points "
    "much worse than a simpler one.",
    "centred_form": "Plain powers of x would cancel too many digits to reproduce this curve, so "
    "the equation is written about the data.",
    "centred_form.equation": "The data lie far from x = 0, so the equation is written about "
    "{origin}, with other values of {names} than those listed for x = 0.",
    "centred_form.reported": "Values at x = 0 cannot be represented, so the table and the equation "
    "give {names} at {origin}.",
    "interpolation": "The curve passes through every point, so it is overfitting any noise, "
    "and nothing is left to estimate errors from.",
    "exact_fit": "The curve passes through every point.",
    "influential_point": "One point, row {row}, decides the fit. Check it, or compare the fit "
    "without it.",
    "curvature": "The residuals curve, so the model misses part of the shape. Try a higher degree "
    "or another model.",
    "curvature.formula": "The residuals curve, so the model misses part of the shape. Add a term, "
    "or try another model.",
    "curvature.serial": "Neighbouring residuals agree, so the model misses part of the shape, or "
    "the noise is correlated. Either way the errors are too small.",
    "chi_squared.large": "χ²/dof is {ratio}: the points scatter more than their σ allow, so the "
    "errors are too small. Check the model and the σ, or treat σ as relative.",
    "chi_squared.small": "χ²/dof is {ratio}: the points scatter less than their σ say, so the "
    "errors are too large. Check the σ, or treat σ as relative.",
    "unequal_spread.weighted": "The spread of the weighted residuals grows toward one end, so "
    "these weights do not match the scatter. Try other weights, or none.",
    "unequal_spread": "The spread of the residuals grows toward one end. Weights would give truer "
    "errors.",
}
