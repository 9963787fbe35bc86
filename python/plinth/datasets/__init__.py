"""Many models into many views.

    command -> run -> executors -> children ==pipe==> worker -> model
                 \\-> folder, progress

A model is drawn in a child process, on this machine or on a Dask worker's, so that its crash or hang ends only that.
"""
