"""The steps from a saved file to the results table. `steps` takes those from the third on.

1. Bytes: `sources` and `files` find them, and unpack them.
2. Cells: a file in `formats` makes a `Sheet` of them, and `header` and `rows` find its table.
3. Tool: a file in `tools` knows its export by its signature, and gives its columns their roles.
   `stacking` then makes one sheet of the files that have one header.
4. Roles: `predictions` looks for true labels, `case_keys` for cases, `failures` for failed rows.
5. Shape and keys: `shapes`, or `predictions`, tells what the rows and columns stand for, from
   `headings`, `keys` and `candidates`, and `reshape` brings them to a row for each run.
6. Rows: all sheets are stacked, `paths` adds what the files say, and `summaries` are left out.
7. Numbers: `numbers` reads them, `unit_columns` converts them, and `percents` checks their scale.
   `clusters` and `truths` make the cases and their labels agree, and `repeats` are refused.
8. The table: `finishing` makes it, with its facts, and `overview` says what was understood.
   Files that are separate `evidence` take the steps from the third on apart.

`names`, `measures`, `numerals` and `columns` tell what a name, a cell or a column says.

What the user states (the `layout`) holds, and so does what a tool's signature or a usual name makes
known. What is only suspected is raised as a question, with `advice` that `steps` tries first.
"""
