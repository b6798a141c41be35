"""Record files. Each layout is a module with `recognises` and `read`, listed in `reading.FORMATS`.

Agencies and apps that share a layout are rows of data: `volumes.VOLUMES` and `dialects.DIALECTS`.
"""
