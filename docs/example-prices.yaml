# Example prices, to show the format. They are not quotes, and nobody keeps them current.
# Copy this file to dialbench-prices.yaml, enter what you pay, and remove the `example` line.
example: true
currency: USD

# By the agent's name, for each minute from the answer to the end of the call.
agents:
  my-agent: { perMinute: 0.10 }

# By provider:model. Local speech is free and needs no entry.
voices:
  openai:gpt-realtime-2.1-mini: { perMillionCharacters: 15 }
  openai:gpt-4o-mini-tts: { perMillionCharacters: 15 }
  elevenlabs:eleven_flash_v2_5: { perMillionCharacters: 50 }
recognisers:
  openai:gpt-transcribe: { perMinute: 0.006 }
  openai:gpt-4o-transcribe: { perMinute: 0.006 }
  elevenlabs:scribe_v2: { perMinute: 0.007 }

# The caller and the judge, by the name that the call records give.
models:
  gpt-5.6-luna: { perMillionInputTokens: 0.15, perMillionOutputTokens: 0.60 }
  gpt-5.6-terra: { perMillionInputTokens: 2.50, perMillionOutputTokens: 10 }
  # Retired models keep their entries, for the runs that used them.
  gpt-4o-mini: { perMillionInputTokens: 0.15, perMillionOutputTokens: 0.60 }
  gpt-4o: { perMillionInputTokens: 2.50, perMillionOutputTokens: 10 }
