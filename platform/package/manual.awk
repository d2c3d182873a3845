# Fills fixel.1.in, the second file, from `fixel --help`, the first.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    return "\\&" text "\n"
}

# A line of help is a name, two or more spaces, and what it does.
function entry(line) {
    sub(/^ +/, "", line)
    if (!match(line, /  +/))
        return ".TP\n.B " escaped(line)
    name = substr(line, 1, RSTART - 1)
    meaning = substr(line, RSTART + RLENGTH)
    return ".TP\n.B " escaped(name) escaped(meaning)
}

NR == FNR && /^  fixel / { commands = commands entry($0); next }
NR == FNR && /^ +-/ { options = options entry($0); next }
NR == FNR && /^ +[^ ]/ { sub(/^ +/, ""); options = options escaped($0); next }
NR == FNR && /:$/ && commands != "" { sub(/:$/, ""); options = options ".SS " $0 "\n" }
NR == FNR { next }

/^@COMMANDS@$/ { printf "%s", commands; next }
/^@OPTIONS@$/ { printf "%s", options; next }
{ sub(/@VERSION@/, version); print }
