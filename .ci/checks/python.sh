#!/usr/bin/env bash
# The Python package as its users get it: a source distribution, the wheel that is built from that,
# and a clean environment with the wheel in it.
set -euo pipefail
source .ci/lib.sh

project=$PWD/bindings/python
tools=$PWD/target/python-tools
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=$PWD/target PYTHONDONTWRITEBYTECODE=1
need_python_packages "$tools" maturin==1.17.0 ruff==0.17.8 mypy==2.5.0 pytest==9.2.0 numpy==2.4.6 \
    networkx==3.6.1 types-networkx==3.6.1.20261204 minigrid==3.3.0 gymnasium==1.4.0 \
    nbclient==0.11.0 nbformat==5.11.1 ipykernel==7.4.0
export PATH=$tools/bin:$PATH

cd "$project"
cargo fmt --check
ruff check --no-cache . ../../examples/dungeons.ipynb
ruff format --no-cache --check .
mypy --cache-dir "$tools/cache" python tests benches
cargo clippy --quiet --locked --no-deps -- --deny warnings

# The tests are of behaviour, so the engine is built unoptimised, which is quick.
maturin sdist --out "$scratch"
pip wheel --quiet --disable-pip-version-check --no-build-isolation --no-deps --no-cache-dir \
    --config-settings build-args="--profile dev --locked" --wheel-dir "$scratch" "$scratch"/*.tar.gz

# The wheel needs no other package, and gives both the module and the command.
cd "$scratch"
python -m venv --without-pip clean
pip --python clean/bin/python install --quiet --disable-pip-version-check --no-index ./*.whl
printf '1\n3 3\n*A*\n*$*\n**a\n0\n' >input
[[ $(clean/bin/keygrid solve input) == 1 ]]
[[ $(clean/bin/python -c 'import keygrid; print(keygrid.read("input")[0].solve())') == 1 ]]

pip install --quiet --disable-pip-version-check --no-index --force-reinstall ./*.whl
python -m mypy.stubtest keygrid._native
pytest --quiet -p no:cacheprovider "$project/tests"
