/*
 * The audio of the benchmark's far end. It is in C because Node would take most of a core from the caller that is being
 * measured, and cannot ask the kernel when a packet arrived.
 *
 * Usage: far-media TAPE
 * It plays the same packets to every call. In the file, each follows two bytes of length and one that is 1 at an onset.
 * It prints its port. A line "+ PORT" on standard input starts a call to that loopback port, and "- PORT" ends it.
 * For each onset it prints the port, the monotonic time, and the time since the caller's last loud µ-law packet ended.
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

enum { FRAME_MS = 20, HEADER = 12, PACKET = HEADER + 160, PREFIX = 3 };
enum { BATCH = 256, PORTS = 1 << 16, STREAMS = 1 << 18, MAX_ERROR_US = 2000000 };
/* Of the last sample in a packet. */
#define LAST_SAMPLE_MS 19.875

struct call {
  struct sockaddr_in to;
  size_t played;
  int64_t loud_at_us;
  int up, listed;
  struct call *next;
};

struct stream {
  uint32_t ssrc;
  uint16_t sequence;
  int64_t at_us;
};

static int sock;
static uint8_t tape[1 << 24];
static size_t tape_length;
static int64_t lost, gaps, errors_us[MAX_ERROR_US + 1];
static struct call calls[PORTS], *slots[FRAME_MS];
static struct stream streams[STREAMS];

static int is_rtcp(const uint8_t *packet) { return packet[1] >= 192 && packet[1] <= 223; }

/* In µ-law, the exponent's bits are inverted: this is a sample over about 500. */
static int is_loud(const uint8_t *packet, size_t length) {
  for (size_t at = length - 1; at >= HEADER; at -= 5)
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

static void hear(void) {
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
      if (messages[n].msg_len < HEADER || is_rtcp(room[n].packet)) continue;
      struct timeval at;
      memcpy(&at, CMSG_DATA((struct cmsghdr *)room[n].control), sizeof at);
      int64_t at_us = at.tv_sec * 1000000 + at.tv_usec;
      time_packet(room[n].packet, at_us);
      if (is_loud(room[n].packet, messages[n].msg_len)) calls[ntohs(room[n].from.sin_port)].loud_at_us = at_us;
    }
  } while (used == BATCH);
}

static double clock_ms(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

/* It goes alone, so that its time is not that of a whole batch. */
static void send_onset(const struct call *call, const struct msghdr *message) {
  double at_ms = clock_ms(CLOCK_MONOTONIC), wall_ms = clock_ms(CLOCK_REALTIME);
  if (sendmsg(sock, message, 0) < 0) err(1, "sendmsg");
  printf("%d %.3f %.3f\n", ntohs(call->to.sin_port), at_ms, wall_ms - call->loud_at_us / 1e3 - LAST_SAMPLE_MS);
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
      link = &call->next;
      if (call->played >= tape_length) continue;
      uint8_t *entry = tape + call->played;
      parts[count] = (struct iovec){entry + PREFIX, entry[0] << 8 | entry[1]};
      call->played += PREFIX + parts[count].iov_len;
      messages[count].msg_hdr = (struct msghdr){
          .msg_name = &call->to, .msg_namelen = sizeof call->to, .msg_iov = &parts[count], .msg_iovlen = 1};
      if (entry[2]) send_onset(call, &messages[count].msg_hdr);
      else count++;
    }
    if (sendmmsg(sock, messages, count, 0) != count) err(1, "sendmmsg");
  }
}

static struct sockaddr_in loopback(uint16_t port) {
  return (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

/* Returns 0 when the input has ended. Each line comes in one write, so none is read in part. */
static int obey(void) {
  static unsigned started;
  char line[32];
  while (fgets(line, sizeof line, stdin)) {
    uint16_t port = atoi(line + 1);
    struct call *call = &calls[port];
    call->up = line[0] == '+';
    if (!call->up) continue;
    call->to = loopback(port);
    call->played = 0;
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
  if (count != 2) errx(2, "usage: far-media TAPE");
  FILE *file = fopen(args[1], "rb");
  if (!file) err(2, "%s", args[1]);
  tape_length = fread(tape, 1, sizeof tape, file);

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
  for (int64_t now_ms = start.tv_sec * 1000 + start.tv_nsec / 1000000; obey(); now_ms++) {
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &(struct timespec){now_ms / 1000, now_ms % 1000 * 1000000}, NULL);
    speak(now_ms);
    hear();
  }

  printf("{\"lost\":%ld,\"pacingMs\":{\"p50\":%g,\"p99\":%g,\"max\":%g}}\n", (long)lost,
         error_ms(0.5), error_ms(0.99), error_ms(1));
}
