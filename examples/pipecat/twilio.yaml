name: pipecat-twilio
target: ws://127.0.0.1:8008/twilio
line: twilio
tools: hosted
