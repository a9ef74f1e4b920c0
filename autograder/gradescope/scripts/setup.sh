#!/usr/bin/env bash
# Gradescope runs this once, as it builds the image. All that it installs goes into its own folder.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")"
umask 022
oldest=$(cat python-version)
version=${oldest%.*}

# Prints where that Python is installed, if it is of the right release and can make an environment.
home_of() {
    "$1" -I - "$oldest" 2>/dev/null <<'PYTHON'
import ensurepip, os, sys, venv
oldest = tuple(map(int, sys.argv[1].split(".")))
assert sys.version_info[:2] == oldest[:2] and sys.version_info >= (*oldest, "final")
print(os.path.realpath(sys.base_prefix))
PYTHON
}

find_python() {
    while read -r python; do
        if home_of "$python"; then return; fi
    done < <(compgen -G "$PWD/pythons/*/bin/python$version"; type -aP "python$version" python3)
}

fetch_python() {
    if ! python3 -m pip --version >/dev/null 2>&1; then
        if [ "$PWD" != /autograder/source ]; then
            echo "This needs Python $version with venv, or else python3 with pip to fetch it." >&2
            exit 1
        fi
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq python3-pip
    fi
    python3 -m pip install --quiet --no-cache-dir --upgrade --target tools uv==0.14.0
    tools/bin/uv python install --no-cache --no-bin --install-dir "$PWD/pythons" "~=$oldest"
    rm -r tools
}

is_open_to_others() {
    [ "$1" = / ] || { [ -n "$(find "$1" -maxdepth 0 -perm -o+x)" ] && is_open_to_others "$(dirname "$1")"; }
}

home=$(find_python)
if [ -z "$home" ]; then
    fetch_python
    home=$(find_python)
fi
: "${home:?Python $version could not be installed}"

# Without Landlock, student code runs as another user, who cannot reach a Python in root's home.
if [ "$(id -u)" = 0 ] && [[ $home != "$PWD"/* ]] && ! is_open_to_others "$home"; then
    mkdir -p pythons/copy
    tar -cC "$home" --exclude={site-packages,test,'*.opt-?.pyc','*.a'} "bin/python$version" lib |
        tar -xC pythons/copy
    home=$PWD/pythons/copy
fi

"$home/bin/python$version" -I -m venv python
python/bin/python -I -m pip install --quiet --no-cache-dir --disable-pip-version-check \
    --requirement requirements.txt

packages=python/lib/python$version/site-packages
cp -r public/course "$packages"
chmod -R go=u-w "$packages/course"
echo ../../../../private > "$packages/bayeslab.pth"

python/bin/python -P -m autograder.gradescope set-up "$PWD"
