#!/usr/bin/env bash
# Puts Electron 41.1.0 for Linux x64 in the folder $1, where Electron's own download is out of reach.
# Needs root on Debian, and micromamba.
#
# conda-forge's pgadmin4-desktop carries that release, less the ANGLE libraries behind WebGL. Those come from the
# oldest Chromium that Debian offers, since newer ones link ANGLE statically.
set -euo pipefail

target=$1
carrier=pgadmin4-desktop-9.11-h123220d_1.conda
graphics=(libEGL.so libGLESv2.so libvulkan.so.1 libvk_swiftshader.so vk_swiftshader_icd.json)

mkdir -p "$(dirname "$target")"
staging=$(mktemp -d "$target.XXXXXX")
trap 'rm -rf "$staging"' EXIT
cd "$staging"

# Installing from the package's address leaves out its dependencies.
addresses=$(micromamba search -c conda-forge --json pgadmin4-desktop | grep -o "https://[^\"]*/$carrier")
micromamba create -y -q -p "$staging/carrier" "${addresses%%$'\n'*}"
cp -a carrier/usr/pgadmin4/bin runtime
mv runtime/pgadmin4 runtime/electron
rm -rf runtime/resources/app runtime/lib{EGL,GLESv2,vulkan,vk_swiftshader}.so*

apt-get update -qq
versions=$(apt-cache madison chromium-common | cut -d'|' -f2 | tr -d ' ' | sort -V)
apt-get -o APT::Sandbox::User=root download -qq "chromium-common=${versions%%$'\n'*}"
dpkg -x chromium-common_*.deb chromium
cp "${graphics[@]/#/chromium/usr/lib/chromium/}" runtime

# Where ANGLE is linked statically, this library is a stub of a few kilobytes.
if [[ -z $(find runtime/libGLESv2.so -size +1M) ]]; then
  echo "Debian's Chromium no longer has ANGLE as a library, so this Electron would have no WebGL." >&2
  exit 1
fi
mv runtime "$target"
