"""Run by `python -m unittest discover -s yardstick -t .`"""
