#!/usr/bin/env bash
# Installs whichever of the named Debian packages are missing. Needs root.
set -euo pipefail

if ! dpkg -s "$@" &>/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
fi
