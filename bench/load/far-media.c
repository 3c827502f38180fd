/*
 * The audio of the benchmark's far end. It is in C because Node would take most of a core from the caller that is being
 * measured, and cannot ask the kernel when a packet arrived.
 *
 * Usage: far-media SPEECH.ulaw GREET_MS REPLY_MS
 * It prints its port. A line "+ PORT" on standard input starts a call to that loopback port, and "- PORT" ends it.
 * When the input ends, it prints what it saw as JSON.
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>

enum { FRAME_MS = 20, FRAME = 160, HEADER = 12, PACKET = HEADER + FRAME, SILENCE = 0xff };
enum { BATCH = 256, PORTS = 1 << 16, STREAMS = 1 << 18, MAX_ERROR_US = 2000000 };
#define NEVER INT64_MAX

struct call {
  struct sockaddr_in to;
  uint8_t packet[PACKET];
  uint32_t sequence;
  size_t spoken;
  int64_t speak_at_ms;
  int up, listed;
  struct call *next;
};

struct stream {
  uint32_t ssrc;
  uint16_t sequence;
  int64_t at_us;
};

static int sock;
static uint8_t speech[1 << 20];
static size_t speech_length;
static int64_t greet_ms, reply_ms, lost, gaps, errors_us[MAX_ERROR_US + 1];
static struct call calls[PORTS], *slots[FRAME_MS];
static struct stream streams[STREAMS];

/* In µ-law, the exponent's bits are inverted: this is a sample over about 500. */
static int is_loud(const uint8_t *packet, size_t length) {
  for (size_t at = HEADER; at < length; at += 5)
    if ((packet[at] & 0x70) < 0x50) return 1;
  return 0;
}

/* SIPp sends all its calls from one port, so streams are told apart by their SSRC. */
static void time_packet(const uint8_t *packet, int64_t at_us) {
  uint32_t ssrc;
  memcpy(&ssrc, packet + 8, sizeof ssrc);
  size_t index = ntohl(ssrc) % STREAMS;
  while (streams[index].at_us && streams[index].ssrc != ssrc) index = (index + 1) % STREAMS;
  struct stream *stream = &streams[index];
  uint16_t sequence = packet[2] << 8 | packet[3], step = sequence - stream->sequence;
  if (stream->at_us) {
    int64_t error_us = llabs(at_us - stream->at_us - step * FRAME_MS * 1000);
    errors_us[error_us < MAX_ERROR_US ? error_us : MAX_ERROR_US]++;
    gaps++;
    lost += step - 1;
  }
  *stream = (struct stream){ssrc, sequence, at_us};
}

static void hear(int64_t now_ms) {
  static struct mmsghdr messages[BATCH];
  static struct {
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct timeval))];
    struct sockaddr_in from;
    struct iovec part;
    uint8_t packet[PACKET];
  } room[BATCH];
  static int used = BATCH;
  do {
    for (int n = 0; n < used; n++) {
      room[n].part = (struct iovec){room[n].packet, PACKET};
      messages[n].msg_hdr = (struct msghdr){
          .msg_name = &room[n].from, .msg_namelen = sizeof room[n].from, .msg_iov = &room[n].part, .msg_iovlen = 1,
          .msg_control = room[n].control, .msg_controllen = sizeof room[n].control};
    }
    used = recvmmsg(sock, messages, BATCH, MSG_DONTWAIT, NULL);
    for (int n = 0; n < used; n++) {
      if (messages[n].msg_len < HEADER || (room[n].packet[1] & 0x7f) != 0) continue;
      struct timeval at;
      memcpy(&at, CMSG_DATA((struct cmsghdr *)room[n].control), sizeof at);
      time_packet(room[n].packet, at.tv_sec * 1000000 + at.tv_usec);
      if (is_loud(room[n].packet, messages[n].msg_len))
        calls[ntohs(room[n].from.sin_port)].speak_at_ms = now_ms + FRAME_MS + reply_ms;
    }
  } while (used == BATCH);
}

static void next_packet(struct call *call, int64_t now_ms) {
  if (now_ms >= call->speak_at_ms) {
    call->speak_at_ms = NEVER;
    call->spoken = 0;
  }
  if (call->spoken + FRAME <= speech_length) memcpy(call->packet + HEADER, speech + call->spoken, FRAME);
  else memset(call->packet + HEADER, SILENCE, FRAME);
  call->spoken += FRAME;
  call->sequence++;
  uint32_t header[] = {htonl(0x80000000 | (call->sequence & 0xffff)), htonl(call->sequence * FRAME), call->to.sin_port};
  memcpy(call->packet, header, HEADER);
}

static void speak(int64_t now_ms) {
  static struct mmsghdr messages[BATCH];
  static struct iovec parts[BATCH];
  for (struct call **link = &slots[now_ms % FRAME_MS]; *link;) {
    int count = 0;
    while (*link && count < BATCH) {
      struct call *call = *link;
      if (!call->up) {
        call->listed = 0;
        *link = call->next;
        continue;
      }
      next_packet(call, now_ms);
      parts[count] = (struct iovec){call->packet, PACKET};
      messages[count].msg_hdr = (struct msghdr){
          .msg_name = &call->to, .msg_namelen = sizeof call->to, .msg_iov = &parts[count], .msg_iovlen = 1};
      count++;
      link = &call->next;
    }
    if (sendmmsg(sock, messages, count, 0) != count) err(1, "sendmmsg");
  }
}

static struct sockaddr_in loopback(uint16_t port) {
  return (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

/* Returns 0 when the input has ended. Each line comes in one write, so none is read in part. */
static int obey(int64_t now_ms) {
  static unsigned started;
  char line[32];
  while (fgets(line, sizeof line, stdin)) {
    uint16_t port = atoi(line + 1);
    struct call *call = &calls[port];
    call->up = line[0] == '+';
    if (!call->up) continue;
    call->to = loopback(port);
    call->spoken = speech_length;
    call->speak_at_ms = now_ms + greet_ms;
    if (call->listed) continue;
    struct call **slot = &slots[started++ % FRAME_MS];
    call->listed = 1;
    call->next = *slot;
    *slot = call;
  }
  return !feof(stdin);
}

static double error_ms(double share) {
  int64_t below = 0;
  int error_us = 0;
  while (error_us < MAX_ERROR_US && (below += errors_us[error_us]) < ceil(share * gaps)) error_us++;
  return error_us / 1000.0;
}

int main(int count, char **args) {
  if (count != 4) errx(2, "usage: far-media SPEECH.ulaw GREET_MS REPLY_MS");
  FILE *file = fopen(args[1], "rb");
  if (!file) err(2, "%s", args[1]);
  speech_length = fread(speech, 1, sizeof speech, file);
  greet_ms = atoi(args[2]);
  reply_ms = atoi(args[3]);

  struct sockaddr_in address = loopback(0);
  socklen_t length = sizeof address;
  sock = socket(AF_INET, SOCK_DGRAM, 0);
  if (setsockopt(sock, SOL_SOCKET, SO_TIMESTAMP, &(int){1}, sizeof(int)) ||
      setsockopt(sock, SOL_SOCKET, SO_RCVBUF, &(int){4 << 20}, sizeof(int)) ||
      bind(sock, (struct sockaddr *)&address, length) || getsockname(sock, (struct sockaddr *)&address, &length) ||
      fcntl(0, F_SETFL, O_NONBLOCK))
    err(1, "socket");
  printf("%d\n", ntohs(address.sin_port));
  fflush(stdout);

  struct timespec start;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (int64_t now_ms = start.tv_sec * 1000 + start.tv_nsec / 1000000; obey(now_ms); now_ms++) {
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &(struct timespec){now_ms / 1000, now_ms % 1000 * 1000000}, NULL);
    speak(now_ms);
    hear(now_ms);
  }

  printf("{\"lost\":%ld,\"pacingMs\":{\"p50\":%g,\"p99\":%g,\"max\":%g}}\n", (long)lost,
         error_ms(0.5), error_ms(0.99), error_ms(1));
}
