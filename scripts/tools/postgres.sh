# PostgreSQL with pgvector, as $folder/bin: from conda-forge, or else from a distribution that packages both.
mkdir -p "$folder"
if command -v micromamba >/dev/null; then
  micromamba create --quiet --yes --prefix "$folder/env" --override-channels --channel conda-forge postgresql pgvector
  ln -sfn env/bin "$folder/bin"
else
  control=$(ls /usr/share/postgresql/*/extension/vector.control 2>/dev/null | tail -n 1) || true
  [ -n "$control" ] || {
    echo "install-tools: install micromamba, or PostgreSQL with pgvector 0.7 or later (postgresql-N-pgvector)" >&2
    exit 2
  }
  ln -sfn "/usr/lib/postgresql/$(echo "$control" | cut -d/ -f5)/bin" "$folder/bin"
fi
