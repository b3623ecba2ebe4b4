# A Python that can run the yardstick.
python3 -m venv "$folder"
"$folder/bin/pip" install --quiet zstandard
