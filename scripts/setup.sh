# Sourced by run and test: Debian packages and the virtual environment. It says what it installs.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
PATH=$PATH:/usr/sbin:/sbin
VENV=$PWD/.venv
APPARMOR=/etc/apparmor.d
USERNS_RESTRICTED=/proc/sys/kernel/apparmor_restrict_unprivileged_userns

say() { printf '==> %s\n' "$*" >&2; }
die() { say "$*"; exit 1; }
has() { command -v "$1" >/dev/null; }

# Arguments: the variable that says yes ahead, and what would happen. With no terminal the answer is no.
agreed() {
  local answer
  [ "${!1:-}" != yes ] || return 0
  say "$2"
  if [ -t 0 ] && read -r -p "    Go ahead? [y/N] " answer; then
    case $answer in y | Y | yes) return 0 ;; esac
  fi
  say "Not done. To agree without being asked, set $1=yes."
  return 1
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo --preserve-env=http_proxy,https_proxy,no_proxy "$@"; fi
}

can_install() { has apt-get && { [ "$(id -u)" = 0 ] || has sudo; }; }

update_package_lists() {
  # One broken third-party source is no reason to stop: the install says if something is really missing.
  [ -n "${lists_updated:-}" ] || as_root apt-get update -qq >&2 || true
  lists_updated=yes
}

install_packages() {
  [ $# -gt 0 ] || return 0
  can_install || die "Missing here: $* (as Debian names them). Install that, and run this again."
  say "Installing with apt-get: $*"
  update_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "$@" >/dev/null
}

find_python() {
  local name
  for name in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11}; do
    "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo "$name" && return
  done
  die "Python 3.11 or later is missing. Install it, or name it in PYTHON."
}

# Arguments: more Python packages. Nothing is done while they and pyproject.toml stay the same.
set_up_venv() {
  local python stamp
  if ! "$VENV/bin/python" -m pip --version >/dev/null 2>&1; then
    python=$(find_python)
    "$python" -c 'import ensurepip' 2>/dev/null ||
      install_packages "$("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')"
    say "Making the virtual environment .venv"
    "$python" -m venv --clear "$VENV"
  fi
  stamp=$VENV/installed-$(echo "$PWD ${*:-}" | cat - pyproject.toml | cksum | cut -d' ' -f1)
  if [ ! -e "$stamp" ]; then
    say "Installing into .venv with pip: this project and its dependencies${*:+, $*}"
    "$VENV/bin/python" -m pip install --quiet --no-compile --disable-pip-version-check --editable . "$@" >&2
    touch "$stamp"
  fi
}

# For the tests. Installing it would start a server on every interface, so it is only unpacked.
unpack_sshd() {
  ! has sshd && [ ! -x "$VENV/sshd/usr/sbin/sshd" ] || return 0
  can_install || die "Missing here: sshd. Install OpenSSH's server, and run this again."
  say "Unpacking openssh-server into .venv/sshd"
  update_package_lists
  mkdir -p "$VENV/sshd"
  (
    cd "$VENV/sshd"
    # shellcheck disable=SC2046
    apt-get download -qq -o APT::Sandbox::User=root openssh-server \
      $(apt-cache depends openssh-server | grep -oE 'libw(rap|tmpdb)[0-9]+')
    for package in *.deb; do dpkg -x "$package" . && rm "$package"; done
  )
}

local_sandbox_works() { "$VENV/bin/python" scripts/probe_local_sandbox.py; }

# Arguments: those of missing_packages.py. It fails where the local sandbox cannot run.
set_up_local_sandbox() {
  local packages
  [ "$(uname)" = Linux ] || { say "The local sandbox needs Linux." && return 1; }
  packages=$("$VENV/bin/python" scripts/missing_packages.py "$@") || exit
  has bwrap || packages="bubblewrap $packages"
  # shellcheck disable=SC2086
  install_packages $packages || exit
  local_sandbox_works || { allow_user_namespaces && local_sandbox_works; }
}

# Ubuntu 24.04 gives user namespaces only to programs with an AppArmor profile.
allow_user_namespaces() {
  local profile=$APPARMOR/regretbench-bwrap
  [ "$(cat "$USERNS_RESTRICTED" 2>/dev/null)" = 1 ] && [ ! -e "$profile" ] && can_install || return 1
  # From 25.04 it has one for bwrap, which a second would conflict with.
  [ ! -e "$APPARMOR/bwrap-userns-restrict" ] || return 1
  agreed ALLOW_USER_NAMESPACES "The AppArmor profile $profile would let bwrap make user namespaces.
    Any user could then get round this host's restriction on them, until you run:
    sudo apparmor_parser -R $profile && sudo rm $profile" || return 1
  has apparmor_parser || install_packages apparmor
  printf 'abi <abi/4.0>,\nprofile regretbench-bwrap /usr/bin/bwrap flags=(unconfined) {\n  userns,\n}\n' |
    as_root tee "$profile" >/dev/null
  as_root apparmor_parser -r "$profile"
}
