#!/bin/sh
# Installs a release of vault, with its man page and completions. It needs curl or wget, and no root.
set -eu

# The copy that comes with a release has the first two filled in.
repository=
version=
prefix=
name=vault
pinned=

usage() {
    cat <<'TEXT'
usage: install.sh [--repository URL] [--version VERSION] [--prefix FOLDER] [--name NAME] [--sha256 CHECKSUM]

  --repository  The project's address, such as https://github.com/OWNER/REPOSITORY
  --version     Such as 1.2.3, or latest
  --prefix      Where bin, libexec and share go (default: ~/.local)
  --name        The command's name, to keep clear of HashiCorp's vault
  --sha256      The archive's checksum, where the release's own list is not to be trusted
TEXT
}

fail() {
    printf 'install.sh: %s\n' "$1" >&2
    exit "${2:-1}"
}

have() { command -v "$1" >/dev/null 2>&1; }

read_options() {
    while [ $# -gt 0 ]; do
        case $1 in
        -h | --help) usage && exit 0 ;;
        --*=*) option=${1%%=*} value=${1#*=} ;;
        --repository | --version | --prefix | --name | --sha256)
            [ $# -gt 1 ] || fail "$1 needs a value" 2
            option=$1 value=$2
            shift
            ;;
        *) option=$1 ;;
        esac
        shift
        case $option in
        --repository) repository=${value%/} ;;
        --version) version=${value#v} ;;
        --prefix) prefix=$value ;;
        --name) name=$value ;;
        --sha256) pinned=$(printf %s "$value" | tr A-F a-f) ;;
        *) fail "unknown option '$option'. See --help." 2 ;;
        esac
    done
}

check_options() {
    # A user name before an @ could make another host look like this machine.
    case $repository in
    '') fail "give the project's address with --repository" 2 ;;
    *@*) fail "the address must hold no login" 2 ;;
    https://*) protocols='=https' ;;
    http://127.0.0.1[:/]* | http://localhost[:/]*) protocols='=http,https' ;;
    *) fail "the address must start with https://" 2 ;;
    esac
    case $version in *[!A-Za-z0-9.-]*) fail "'$version' is no version" 2 ;; esac
    case $name in '' | [.-]* | *[!A-Za-z0-9._-]*) fail "'$name' cannot be the command's name" 2 ;; esac
    # No shell expands the ~ of --prefix=~/folder.
    case $prefix in
    '') prefix=${HOME:?give a folder with --prefix}/.local ;;
    \~ | \~/*) prefix=$HOME${prefix#?} ;;
    /*) ;;
    *) prefix=$PWD/$prefix ;;
    esac
}

find_platform() {
    system=$(uname -s) processor=$(uname -m)
    # A shell under Rosetta reports the processor that it was built for.
    if [ "$system" = Darwin ] && [ "$(/usr/sbin/sysctl -n hw.optional.arm64 2>/dev/null)" = 1 ]; then processor=arm64; fi
    case $system-$processor in
    Linux-x86_64) platform=linux-x86_64 ;;
    Linux-aarch64 | Linux-arm64) platform=linux-aarch64 ;;
    Darwin-arm64) platform=macos-arm64 ;;
    *) fail "no archive is made for $system on $processor. The README says how to build from source." ;;
    esac
}

download() {
    if have curl; then
        curl --fail --silent --show-error --location --retry 3 --proto "$protocols" --output "$2" "$1"
    elif have wget; then
        wget -q -O "$2" "$1"
    else
        fail "this needs curl or wget"
    fi || fail "cannot download $1"
}

checksum() {
    if have sha256sum; then
        sha256sum <"$1"
    elif have shasum; then
        shasum -a 256 <"$1"
    else
        fail "this needs sha256sum or shasum"
    fi
}

fetch_archive() {
    case $version in
    '' | latest) download "$repository/releases/latest/download/SHA256SUMS" "$work/sums" ;;
    *) download "$repository/releases/download/v$version/SHA256SUMS" "$work/sums" ;;
    esac
    line=$(grep -E "^[0-9a-f]{64}  vault-[A-Za-z0-9.-]+-$platform\.tar\.gz\$" "$work/sums" | head -n 1)
    [ -n "$line" ] || fail "that release has no archive for $platform"
    stem=${line##* }
    stem=${stem%.tar.gz}
    listed=${stem%-"$platform"}
    listed=${listed#vault-}
    case $version in '' | latest | "$listed") version=$listed ;; *) fail "release $version lists version $listed" ;; esac

    download "$repository/releases/download/v$version/$stem.tar.gz" "$work/archive"
    actual=$(checksum "$work/archive")
    expected=${pinned:-${line%% *}}
    [ "${actual%% *}" = "$expected" ] ||
        fail "the checksum of $stem.tar.gz is ${actual%% *}, not $expected. Nothing was installed."
    tar -xzf "$work/archive" -C "$work"
}

generate() {
    file=$prefix/share/$1
    shift
    mkdir -p "${file%/*}"
    "$prefix/bin/$name" "$@" >"$file"
}

install_files() {
    target=$prefix/bin/$name
    if [ -e "$target" ] && ! "$target" --version </dev/null 2>/dev/null | grep -q '^vault [0-9]'; then
        fail "$target is another program. Choose another name with --name."
    fi
    { mkdir -p "$prefix/bin" 2>/dev/null && [ -w "$prefix/bin" ]; } ||
        fail "cannot write to $prefix/bin. Choose another folder with --prefix."
    # Tried beside its place and then renamed: a copy that is running is not disturbed, nor replaced by one that fails.
    staged=$prefix/bin/.$name.$$
    cp "$work/$stem"/bin/* "$staged"
    chmod 755 "$staged"
    "$staged" --version >/dev/null || fail "the program does not run on this system. Nothing was installed."
    mv -f "$staged" "$target"
    # Only archives for Linux have the sandbox's broker.
    for broker in "$work/$stem"/libexec/*/vault-broker; do
        [ -e "$broker" ] || continue
        mkdir -p "$prefix/libexec/$name"
        staged=$prefix/libexec/$name/.vault-broker.$$
        cp "$broker" "$staged"
        chmod 755 "$staged"
        mv -f "$staged" "$prefix/libexec/$name/vault-broker"
    done
    mkdir -p "$prefix/share/$name"
    cp "$work/$stem"/share/*/vault.schema.json "$prefix/share/$name"
    generate "man/man1/$name.1" manual man
    generate "bash-completion/completions/$name" completions bash
    generate "zsh/site-functions/_$name" completions zsh
    generate "fish/vendor_completions.d/$name.fish" completions fish
}

# Nothing runs before this last line, so a download of this script that was cut short does nothing.
main() {
    read_options "$@"
    check_options
    find_platform
    umask 022
    staged=
    work=$(mktemp -d)
    trap 'rm -rf "$work" ${staged:+"$staged"}' EXIT
    trap 'exit 1' HUP INT TERM
    fetch_archive
    install_files
    echo "Installed vault $version as $target"
    case :$PATH: in *:"$prefix/bin":*) ;; *) echo "Add $prefix/bin to your PATH." ;; esac
}

main "$@"
