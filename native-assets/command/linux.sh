#!/bin/sh
# The `ostium` command of the Linux package: the app's own runtime, as plain Node.
here=$(dirname "$(readlink -f "$0")")
ELECTRON_RUN_AS_NODE=1 exec "$here/ostium-workstation" "$here/resources/app.asar/dist/node/cli.js" "$@"
