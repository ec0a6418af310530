# What the scripts share. Source it: it sets `root` and defines the functions below.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Debian's and Ubuntu's packages for the command and the libraries.
# shellcheck disable=SC2034
build_packages=(gcc libc6-dev make cmake ninja-build libarchive-dev libcurl4-openssl-dev
    libexpat1-dev libjansson-dev libplist-dev libpng-dev libsodium-dev libutf8proc-dev libxxhash-dev
    libzstd-dev zlib1g-dev)
# And those that the tests need as well.
# shellcheck disable=SC2034
test_packages=(g++ git python3 libcmocka-dev pkg-config dpkg-dev file zip unzip libphysfs-dev
    liblua5.4-dev nginx-light openssl)
# shellcheck disable=SC2034
bench_packages=(g++ python3 time zip zstd xdelta3 squashfs-tools libphysfs-dev libabsl-dev android-libbase-dev
    android-libziparchive-dev libzip-dev libstb-dev libwebp-dev libqoi-dev optipng)

die() {
    echo "${0##*/}: $*" >&2
    exit 2
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        die "there is no sudo here; run this as root, then try again: $*"
    fi
}

# install_packages PACKAGE... installs those that are missing. Without apt it leaves that to the
# user, and CMake names whatever it cannot find.
install_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == *[ih]i* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    local in_turn=(as_root flock --close "$root") # Scripts that run side by side share one apt.
    # One broken source fails the update, yet the others may well have what is needed.
    "${in_turn[@]}" apt-get update -qq >&2 || true
    "${in_turn[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" >/dev/null
}

# The hosts from npm that tests/http and tests/web run. Without npm, those tests skip them.
install_test_hosts() {
    local folder=$root/tests/http
    [[ ! $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]] || return 0
    command -v npm >/dev/null || install_packages nodejs npm
    command -v npm >/dev/null || return 0
    npm ci --prefix "$folder" --silent --no-audit --no-fund --ignore-scripts
}

# configure DIRECTORY [CMAKE_OPTION...] prefers Ninja, but keeps an existing directory's generator.
configure() {
    local directory=$1 generator=()
    shift
    if [[ ! -e $directory/CMakeCache.txt ]] && command -v ninja >/dev/null; then
        generator=(-G Ninja)
    fi
    cmake -S "$root" -B "$directory" ${generator[@]+"${generator[@]}"} --log-level=WARNING "$@" >/dev/null
}

# build_quietly DIRECTORY TARGET... shows the build's output only if it fails.
build_quietly() {
    local directory=$1 log
    shift
    echo "Building in ${directory#"$PWD/"}/" >&2
    log=$(cmake --build "$directory" --parallel "$(cores)" --target "$@" 2>&1) ||
        die "the build failed:"$'\n'"$log"
}

# run_ctest DIRECTORY [CTEST_OPTION...]
run_ctest() {
    ctest --test-dir "$1" --parallel "$(cores)" --output-on-failure --no-tests=error "${@:2}"
}

# run_alone FUNCTION stops it at its first failure, sets `status`, and goes on. Do not put the call
# in an `if` or before `||`, inside which `set -e` does not hold.
run_alone() {
    set +e
    (set -e && "$1")
    # shellcheck disable=SC2034
    status=$?
    set -e
}

cores() {
    getconf _NPROCESSORS_ONLN
}
