name: riley
target: sip:riley@127.0.0.1:25946
