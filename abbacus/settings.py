SECRET_KEY = "replaced in the next step"
INSTALLED_APPS = ["abbacus", "annotator", "scoring", "corpora"]
USE_TZ = True
