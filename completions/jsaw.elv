
use builtin;
use str;

set edit:completion:arg-completer[jsaw] = {|@words|
    fn spaces {|n|
        builtin:repeat $n ' ' | str:join ''
    }
    fn cand {|text desc|
        edit:complex-candidate $text &display=$text' '(spaces (- 14 (wcswidth $text)))$desc
    }
    var command = 'jsaw'
    for word $words[1..-1] {
        if (str:has-prefix $word '-') {
            break
        }
        set command = $command';'$word
    }
    var completions = [
        &'jsaw'= {
            cand -j 'Threads to use [default: one a core]'
            cand --threads 'Threads to use [default: one a core]'
            cand --color 'When to colour output and messages; auto means a terminal, and no NO_COLOR'
            cand --kernel 'The instructions to scan with [default: JSAW_KERNEL, or else the fastest here]'
            cand -V 'Print the version, and the kernel that is chosen'
            cand --version 'Print the version, and the kernel that is chosen'
            cand -h 'Print help (see more with ''--help'')'
            cand --help 'Print help (see more with ''--help'')'
            cand validate 'Check that inputs are JSON; silent if they are'
            cand minify 'Remove white space'
            cand pretty 'Indent, one value a line'
            cand extract 'Print a row of fields for each record'
            cand bench 'Measure throughput, beside sonic-rs and serde_json'
            cand conformance 'Run JSONTestSuite, or the built-in suite, on every kernel'
            cand generate 'Print a completion script, or the manual page'
            cand help 'Print this message or the help of the given subcommand(s)'
        }
        &'jsaw;validate'= {
            cand -j 'Threads to use [default: one a core]'
            cand --threads 'Threads to use [default: one a core]'
            cand --color 'When to colour output and messages; auto means a terminal, and no NO_COLOR'
            cand --kernel 'The instructions to scan with [default: JSAW_KERNEL, or else the fastest here]'
            cand --deny 'Also reject what these lints find (see --help)'
            cand --schema 'Check each record against a JSON Schema'
            cand --report 'As human (default), short, json, github or sarif'
            cand --max-errors 'Bad lines to show per file; 0 for all'
            cand --each 'Make a record of each value in this array or object'
            cand --exclude 'In directories, leave out what matches, as in .gitignore (repeatable)'
            cand --max-depth 'Refuse deeper nesting'
            cand --max-value 'Refuse to hold more than this of the input at once (K, M, G)'
            cand -q 'Print nothing; the exit status tells'
            cand --quiet 'Print nothing; the exit status tells'
            cand -l 'Read one record a line (JSON Lines)'
            cand --lines 'Read one record a line (JSON Lines)'
            cand --document 'Read exactly one value from each input'
            cand --stream 'Read a run of values, however they are laid out'
            cand --skip-prefix 'Pass over text before the object on each line'
            cand --jsonc 'Allow comments and trailing commas'
            cand --no-jsonc 'Read strict JSON whatever the file''s name'
            cand --no-ignore 'In directories, also read what .gitignore leaves out'
            cand --no-mmap 'Read files, rather than map them'
            cand -h 'Print help (see more with ''--help'')'
            cand --help 'Print help (see more with ''--help'')'
        }
        &'jsaw;minify'= {
            cand -j 'Threads to use [default: one a core]'
            cand --threads 'Threads to use [default: one a core]'
            cand --color 'When to colour output and messages; auto means a terminal, and no NO_COLOR'
            cand --kernel 'The instructions to scan with [default: JSAW_KERNEL, or else the fastest here]'
            cand -o 'Write to FILE, whole or not at all'
            cand --output 'Write to FILE, whole or not at all'
            cand --on-error 'At a bad line: fail (default), skip or pass'
            cand --each 'Make a record of each value in this array or object'
            cand --exclude 'In directories, leave out what matches, as in .gitignore (repeatable)'
            cand --max-depth 'Refuse deeper nesting'
            cand --max-value 'Refuse to hold more than this of the input at once (K, M, G)'
            cand --canonical 'Write the canonical form of RFC 8785'
            cand -S 'Sort each object''s members by key'
            cand --sort-keys 'Sort each object''s members by key'
            cand --ascii 'Escape every character that is not ASCII'
            cand -w 'Replace each file with its result'
            cand --write 'Replace each file with its result'
            cand --check 'List the files that --write would change'
            cand -l 'Read one record a line (JSON Lines)'
            cand --lines 'Read one record a line (JSON Lines)'
            cand --document 'Read exactly one value from each input'
            cand --stream 'Read a run of values, however they are laid out'
            cand --skip-prefix 'Pass over text before the object on each line'
            cand --jsonc 'Allow comments and trailing commas'
            cand --no-jsonc 'Read strict JSON whatever the file''s name'
            cand --no-ignore 'In directories, also read what .gitignore leaves out'
            cand --no-mmap 'Read files, rather than map them'
            cand -h 'Print help (see more with ''--help'')'
            cand --help 'Print help (see more with ''--help'')'
        }
        &'jsaw;pretty'= {
            cand -j 'Threads to use [default: one a core]'
            cand --threads 'Threads to use [default: one a core]'
            cand --color 'When to colour output and messages; auto means a terminal, and no NO_COLOR'
            cand --kernel 'The instructions to scan with [default: JSAW_KERNEL, or else the fastest here]'
            cand --indent 'Spaces a level, 0 to 16'
            cand --width 'Keep on one line what fits in N characters'
            cand -o 'Write to FILE, whole or not at all'
            cand --output 'Write to FILE, whole or not at all'
            cand --on-error 'At a bad line: fail (default), skip or pass'
            cand --each 'Make a record of each value in this array or object'
            cand --exclude 'In directories, leave out what matches, as in .gitignore (repeatable)'
            cand --max-depth 'Refuse deeper nesting'
            cand --max-value 'Refuse to hold more than this of the input at once (K, M, G)'
            cand --tab 'Indent with tabs'
            cand -S 'Sort each object''s members by key'
            cand --sort-keys 'Sort each object''s members by key'
            cand --ascii 'Escape every character that is not ASCII'
            cand -w 'Replace each file with its result'
            cand --write 'Replace each file with its result'
            cand --check 'List the files that --write would change'
            cand -l 'Read one record a line (JSON Lines)'
            cand --lines 'Read one record a line (JSON Lines)'
            cand --document 'Read exactly one value from each input'
            cand --stream 'Read a run of values, however they are laid out'
            cand --skip-prefix 'Pass over text before the object on each line'
            cand --jsonc 'Allow comments and trailing commas'
            cand --no-jsonc 'Read strict JSON whatever the file''s name'
            cand --no-ignore 'In directories, also read what .gitignore leaves out'
            cand --no-mmap 'Read files, rather than map them'
            cand -h 'Print help (see more with ''--help'')'
            cand --help 'Print help (see more with ''--help'')'
        }
        &'jsaw;extract'= {
            cand -j 'Threads to use [default: one a core]'
            cand --threads 'Threads to use [default: one a core]'
            cand --color 'When to colour output and messages; auto means a terminal, and no NO_COLOR'
            cand --kernel 'The instructions to scan with [default: JSAW_KERNEL, or else the fastest here]'
            cand -p 'One pointer, taken as it is (repeatable); every other argument is then a path'
            cand --pointer 'One pointer, taken as it is (repeatable); every other argument is then a path'
            cand -f 'Row format: json (default), object, raw, tsv or csv'
            cand --format 'Row format: json (default), object, raw, tsv or csv'
            cand --where 'Keep records that match, as in /level=error'
            cand --default 'Stand in for a missing value'
            cand -o 'Write to FILE, whole or not at all'
            cand --output 'Write to FILE, whole or not at all'
            cand --on-error 'At a bad line: fail (default), skip or pass'
            cand --each 'Make a record of each value in this array or object'
            cand --exclude 'In directories, leave out what matches, as in .gitignore (repeatable)'
            cand --max-depth 'Refuse deeper nesting'
            cand --max-value 'Refuse to hold more than this of the input at once (K, M, G)'
            cand -r 'Decode strings, and join fields with tabs'
            cand --raw 'Decode strings, and join fields with tabs'
            cand -0 'As --raw, but end each field with NUL'
            cand --header 'Print the pointers first (tsv, csv)'
            cand --no-formula-guard 'In csv, put no '' before a string that a spreadsheet would take for a formula'
            cand --require 'Make a missing value an error'
            cand --length 'Print how many elements or members each selected array or object has'
            cand --first 'Stop at the first row, and leave the rest of the input unchecked'
            cand -l 'Read one record a line (JSON Lines)'
            cand --lines 'Read one record a line (JSON Lines)'
            cand --document 'Read exactly one value from each input'
            cand --stream 'Read a run of values, however they are laid out'
            cand --skip-prefix 'Pass over text before the object on each line'
            cand --jsonc 'Allow comments and trailing commas'
            cand --no-jsonc 'Read strict JSON whatever the file''s name'
            cand --no-ignore 'In directories, also read what .gitignore leaves out'
            cand --no-mmap 'Read files, rather than map them'
            cand -h 'Print help (see more with ''--help'')'
            cand --help 'Print help (see more with ''--help'')'
        }
        &'jsaw;bench'= {
            cand -j 'Threads to use [default: one a core]'
            cand --threads 'Threads to use [default: one a core]'
            cand --color 'When to colour output and messages; auto means a terminal, and no NO_COLOR'
            cand --kernel 'The instructions to scan with [default: JSAW_KERNEL, or else the fastest here]'
            cand --job 'What to time (repeatable) [default: all]'
            cand --engine 'What to time it on (repeatable) [default: all here]'
            cand --json 'Print one JSON object a line, in place of the table'
            cand -h 'Print help (see more with ''--help'')'
            cand --help 'Print help (see more with ''--help'')'
        }
        &'jsaw;conformance'= {
            cand -j 'Threads to use [default: one a core]'
            cand --threads 'Threads to use [default: one a core]'
            cand --color 'When to colour output and messages; auto means a terminal, and no NO_COLOR'
            cand --kernel 'The instructions to scan with [default: JSAW_KERNEL, or else the fastest here]'
            cand --json 'Print the scores as one JSON object'
            cand -h 'Print help (see more with ''--help'')'
            cand --help 'Print help (see more with ''--help'')'
        }
        &'jsaw;generate'= {
            cand -j 'Threads to use [default: one a core]'
            cand --threads 'Threads to use [default: one a core]'
            cand --color 'When to colour output and messages; auto means a terminal, and no NO_COLOR'
            cand --kernel 'The instructions to scan with [default: JSAW_KERNEL, or else the fastest here]'
            cand -h 'Print help (see more with ''--help'')'
            cand --help 'Print help (see more with ''--help'')'
        }
        &'jsaw;help'= {
            cand validate 'Check that inputs are JSON; silent if they are'
            cand minify 'Remove white space'
            cand pretty 'Indent, one value a line'
            cand extract 'Print a row of fields for each record'
            cand bench 'Measure throughput, beside sonic-rs and serde_json'
            cand conformance 'Run JSONTestSuite, or the built-in suite, on every kernel'
            cand generate 'Print a completion script, or the manual page'
            cand help 'Print this message or the help of the given subcommand(s)'
        }
        &'jsaw;help;validate'= {
        }
        &'jsaw;help;minify'= {
        }
        &'jsaw;help;pretty'= {
        }
        &'jsaw;help;extract'= {
        }
        &'jsaw;help;bench'= {
        }
        &'jsaw;help;conformance'= {
        }
        &'jsaw;help;generate'= {
        }
        &'jsaw;help;help'= {
        }
    ]
    $completions[$command]
}
