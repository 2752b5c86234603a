"""Messages about files, tables and projects."""

READING = {
    # Errors
    "cannot_open": "Cannot open {path}: {reason}. Check the name and your access to it.",
    "cannot_write": "Cannot write {path}: {reason}. Any earlier file of that name is unchanged.",
    "cannot_print": "Cannot write to standard output: {reason}. Add -o PATH.",
    "overwrites_input": "{path} is an input of this work, and is never written over. Choose "
    "another name.",
    "empty_file": "The file is empty. Choose one that holds a table of numbers.",
    "binary_file": "This is a binary file, not text or a workbook. Export the data as CSV or xlsx.",
    "bad_workbook": "The workbook is damaged, cut off or protected ({reason}). Save it again.",
    "bad_encoding": "There is no text encoding called {name}. Try utf-8, gb18030 or cp1252.",
    "no_numbers": "No numbers were found. The data need at least one column of numbers.",
    "open_quote": "A quotation mark is never closed, so the file may be cut off. Close or remove "
    "it.",
    "extra_cells": "Line {line} has {found} cells under {named} names. Quote any numbers that "
    "contain commas, or set the header row to read the line as it is.",
    "mixed_units": "The column “{name}” mixes units ({names}). Write all its numbers in one.",
    "not_a_table": "This file is {name}, not a table of numbers. Export the data as CSV or xlsx.",
    "bad_jcamp": "The JCAMP-DX data are damaged, cut off or of an unsupported form ({reason}).",
    "huge_duration": "The sheet “{name}” has a duration of over 999,999,999 days. Format that cell "
    "as a number.",
    "text_column": "The column “{name}” could not be read as numbers: it has text such as "
    "“{example}”.",
    "uncached_formulas": "The column “{name}” has formulas with no saved values, such as "
    "{example}. Open the workbook in a spreadsheet program and save it again.",
    "too_large": "The data exceed the limit of {gigabytes} GB. Split the file.",
    "too_many_rows": "The file has more than the limit of {most} rows. Split it.",
    "too_many_columns": "The file has more than the limit of {most} columns. Remove some.",
    "too_many_cells": "The table spans more than the limit of {most} cells. Remove unused ones.",
    "no_such_sheet": "There is no sheet “{name}”. The sheets are: {names}.",
    "no_such_table": "There is no table {number}; the file has {count}.",
    "no_such_column": "There is no column “{name}”. The columns are: {names}.",
    "no_such_position": "There is no column {position}; the table has {count}. For a column named "
    "{position}, write name:{position}.",
    "no_such_row": "There is no row {row}; the table has {count}.",
    "unclear_column": "“{name}” could be any of {names}. Give the full name or the position.",
    "empty_column": "The column “{name}” has no numbers. Choose another.",
    "computed_column": "“{name}” is computed from other columns. Edit those instead.",
    "block_too_wide": "The block has {found} columns, but there is room for {count}. Paste it "
    "further left, or as new data.",
    "bad_project": "The project is damaged or cut off ({reason}). Open an earlier copy.",
    "newer_project": "The project is in format {version}, from a newer lsqgui. Upgrade to open it.",
    "needs_project": "These data are in no file as they stand. Save a project first.",
    "out_of_memory": "There is not enough memory for these data. Close other programs or split "
    "the file.",
    "no_display": "There is no display to open a window on. Use lsqgui fit, which needs none.",
    "missing_libraries": "The window needs system libraries that are missing ({names}). Install "
    "them with: {command}",
    "no_result": "The fit was cancelled, so there is no result. Choose Fit Again.",
    "needs_output": "The {name} format needs a file. Add -o PATH.",
    "unknown_suffix": "The name {path} does not say which format to write. Add --format.",
    "one_file_only": "The {name} format takes one input file. For several, use text, json or csv.",
    "formula_too_long_for_excel": "The formula has {length} characters, and Excel takes {most}. "
    "Export a workbook or code, or choose a smaller model.",
    "bad_function_name": "MATLAB calls a function by its file's name, and “{name}” is no valid "
    "name for it. Use one such as {suggestion}.m.",
    "sheet_too_long": "A worksheet holds at most {most} rows. Export the points as CSV.",
    "bad_figure": "A figure's sides must be 2 to 100 cm, at 30 to 2400 dpi and up to 100 "
    "megapixels.",
    "not_a_number": "“{text}” is not a number.",
    "not_a_time": "“{text}” is not a clear date or time. Write it like {example}.",
    "unclear_number": "“{text}” could mean two things. Write {decimal} or {whole}.",
    # Ambiguities
    "ambiguous_decimal.comma": "In “{column}”, the comma in {example} could mark decimals or "
    "thousands.",
    "ambiguous_decimal.point": "In “{column}”, the point in {example} could mark decimals or "
    "thousands.",
    "ambiguous_colon": "In “{column}”, cells such as {example} can be read in more than one way.",
    "ambiguous_date.month": "In “{column}”, the number in {example} could be a year or a day.",
    "ambiguous_orientation": "The table has no column names, and its first row is in order, so "
    "each variable could be a row or a column.",
    "ambiguous_interleaving": "The file is not a table: its one column seems to interleave {count} "
    "signals. Export it as a table, or read the column as it is.",
    "ambiguous_date": "In “{column}”, dates such as {example} do not show which field is the day.",
    "ambiguous_separator": "Lines such as 1,5 could be two whole numbers or one with a decimal "
    "comma.",
    "settle_with": "Say which: {options}.",
    # Reader notes
    "saved_note": "{text}",
    "column_number": "Column {number}",
    "title_lines": "{count} title line skipped|{count} title lines skipped",
    "other_lines": "{count} other line skipped|{count} other lines skipped",
    "other_tables": "table {number} of {count}",
    "other_sheets": "sheet “{sheet}” (also: {names})",
    "transposed": "rows read as columns",
    "summary_rows": "{count} summary row left out (row {rows})|{count} summary rows left out "
    "(rows {rows})",
    "flags_dropped": "{count} number in “{name}” read without its flag|{count} numbers in “{name}” "
    "read without their flags",
    "year": "Year",
    "filled_down": "values in “{name}” filled down",
    "point_groups": "points in “{name}” read as thousands",
    "ratios": "“{name}” read as ratios",
    "minutes_and_seconds": "“{name}” read as minutes and seconds",
    "decimal_comma": "decimal commas",
    "dates_dmy": "dates read as day, month, year",
    "dates_mdy": "dates read as month, day, year",
    "dates_ymd": "dates read as year, month, day",
    "past_midnight": "times continue past midnight",
    "cut_off": "the last line is short, so the file may be cut off",
    "rows_without": "{count} row has no {name}|{count} rows have no {name}",
    "days_since": "days since {origin}",
    "hours_since": "hours since {origin}",
    "minutes_since": "minutes since {origin}",
    "seconds_since": "seconds since {origin}",
}
