#include <stdint.h>

#define DEBOUNCE_US 250

static uint32_t last_edge, pulses;

void on_edge(uint32_t now_us) {
    if (now_us - last_edge > DEBOUNCE_US) pulses++;
    last_edge = now_us;
}

uint32_t millilitres(uint32_t k_factor) { return pulses * 1000u / k_factor; }
