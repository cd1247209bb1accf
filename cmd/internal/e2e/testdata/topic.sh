#!/bin/sh
# Makes the current folder a repository with its files on the branch topic.
set -e
git init -q -b main
echo 'Adds numbers.' >README.md
printf '[test]\ncommand = "echo 1 passed"\n' >.twoengines.toml
git add README.md .twoengines.toml
git commit -qm 'Start'
git switch -qc topic
git add -A
git commit -qm 'Add the feature'
