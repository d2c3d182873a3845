# Turns the compiler's SSE2 assembly for asm/mmx.h into MMX. That header says why.

BEGIN {
    # The low half of each of these is what the MMX instruction of the same name gives.
    same = "^(mov[dq]|p(add|sub)[bwd]|p(and|andn|or|xor)|pcmp(eq|gt)[bwd]|ps(ll|rl|ra)[wd]|pmullw|punpckl(bw|wd|dq))$"
    count = split("movaps movq movdqa movq movlps movq andps pand andnps pandn orps por xorps pxor" \
                  " movups movq movdqu movq pshuflw pshufw", words)
    for (i = 1; i < count; i += 2)
        renamed[words[i]] = words[i + 1]
}

# MMX borrows the x87's registers, so a function that has used them hands them back before it
# calls or returns. emms only marks them as free: vector arguments and results survive it.
function flush(    i) {
    for (i = 0; i < held; i++) {
        if (uses_mmx && lines[i] ~ /^\t(rep )?(ret|call)/ && lines[i] !~ /get_pc_thunk/)
            print "\temms"
        print lines[i]
    }
    held = uses_mmx = 0
}

/^\t\.(type|def)\t/ { flush() }
/^#APP|^\/APP/ { is_inline = 1 }
/^#NO_APP|^\/NO_APP/ { is_inline = 0 }

/%xmm/ && !/^\t\./ {
    uses_mmx = 1
    if (is_inline || $1 ~ same) {
        # It needs only its registers renamed.
    } else if ($1 in renamed) {
        sub($1, renamed[$1])
    } else if ($1 == "pshufd" && $2 == "$0,") {
        sub(/pshufd\t\$0/, "pshufw\t$0x44")
    } else if ($1 == "movss" && $0 !~ /xmm.*xmm/) {
        sub(/movss/, "movd")
    } else {
        printf "%s: no MMX twin for `%s`: use the functions of asm/scalar.h\n", FILENAME, $0 >"/dev/stderr"
        failed = 1
    }
    gsub(/%xmm/, "%mm")
}

{ lines[held++] = $0 }

END {
    flush()
    exit failed
}
