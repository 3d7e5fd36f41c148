"""cohort-case.py IMAGE REFERENCE OUTPUT: frangi.py and then compare.py, in one process."""
import runpy
import sys
from pathlib import Path

image, reference, output = sys.argv[1:]
for script, arguments in (('frangi.py', [image, output]), ('compare.py', [output, reference])):
    sys.argv = [script, *arguments]
    runpy.run_path(str(Path(__file__).with_name(script)))
