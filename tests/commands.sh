# What the scripts of these tests share. Each command leaves its output in the file `log`.

fail() {
    echo "$*" >&2
    exit 1
}

quietly() {
    timeout 600 "$@" >log 2>&1 || fail "$(cat log)"$'\n'"Failed: $*"
}

# The validation layer writes to standard output.
run_example() {
    quietly "$1" --validate
    if grep Validation log; then fail "$1 broke a rule of Vulkan's"; fi
    cat log
}
