# shellcheck shell=sh
# Puts the tools that setup.sh installs first on PATH. Source it from the repository's root.
PATH="$PWD/.tools/bin:$PWD/.tools/python/bin:$PWD/.tools/conda/bin:$PWD/.tools/extra/bin:$PWD/node_modules/.bin:$PATH"
export PATH
export PLAYWRIGHT_BROWSERS_PATH="$PWD/.tools/browsers"
