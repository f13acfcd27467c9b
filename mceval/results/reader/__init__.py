"""The steps from a saved file to the results table. `steps` takes those from the third on.

1. Bytes: `sources` and `files` find them, and unpack them.
2. Cells: a file in `formats` makes a `Sheet` of them, and `header` finds its header.
3. Tool: a file in `tools` knows its export by its signature, and names its keys. Before that,
   `stacking` makes one sheet of many small files.
4. Cases: `case_keys` tells whether the rows are cases, `failures` which of them failed, and
   `predictions` whether there are true labels; if so, it takes the place of `shapes`.
5. Shape and keys: `shapes` tells what the rows and columns stand for, from `headings`, `keys` and
   `candidates`, and `reshape` brings them to a row for each run. `paths` adds what the files say.
6. Summaries: `summaries` takes out those whose `statistics` agree with their names.
7. Numbers: `joining` reads each sheet's `numbers`, stacks them, applies `unit_columns`, and
   refuses `repeats`. `percents` checks their scale, and `clusters` and `truths` make the cases and
   their labels agree between files.
8. The table: `finishing` makes it, with its facts, and `overview` says what was understood.
   Files that are separate `evidence` take the steps from the third on apart.

`names`, `measures`, `numerals` and `columns` tell what a name, a cell or a column says.

What the user states (the `layout`) holds, and so does what a tool's signature or a usual name makes
known. What is only suspected is raised as a question, with `advice`. `trials` tries each piece of
advice on the same sheets before the user is told of it.
"""
