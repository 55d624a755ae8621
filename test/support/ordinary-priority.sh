#!/bin/sh
# For root, Chromium raises its own priority, and starves the tests beside it. This starts it without that right.
exec setpriv --bounding-set -sys_nice --inh-caps -sys_nice "$OVVI_TEST_CHROMIUM" "$@"
