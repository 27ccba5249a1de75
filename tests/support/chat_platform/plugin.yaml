name: testchat
kind: platform
version: "1"
description: A messaging platform whose messages are files, for tests.
