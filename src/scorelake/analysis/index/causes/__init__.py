"""Why a model trails on an index: a verdict on each cause, and the measurement that comes next.

The causes overlap, so their effects are never added up. Each effect is what the cause adds to
the trailing model's gap: negative where it counts against that model.
"""
