name: pipecat-voice-ws
target: ws://127.0.0.1:8008/voice
line: voice_ws
tools: hosted
