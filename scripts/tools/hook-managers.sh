# pre-commit, husky and lefthook, each from its makers' package.
packages "$folder" husky@9.1.7 lefthook@2.3.3
python3 -m venv "$folder/python"
"$folder/python/bin/pip" install --quiet pre-commit==4.7.0
