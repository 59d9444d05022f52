#include "score/instruments.h"

/* Envelopes are attack, decay, sustain, release. */
/* clang-format off */

/* The filter stays well above 300 Hz, where a phone hears the note by its harmonics alone. */
const instrument bass = {
    .voice = &(const voice_patch){
        .oscillators = 1, .pulse = 0.55, .width = 0.16, .drive = 1.3,
        .cutoff_hz = 1250, .key_tracking = 0.2, .resonance = 0.55, .envelope_octaves = 2.3,
        .filter = {0.001, 0.06, 0.1, 0.04}, .amplifier = {0.002, 0.2, 0.7, 0.016}},
    .high_pass_hz = 70, .pump_db = 4};

const instrument brass = {
    .voice = &(const voice_patch){
        .oscillators = 3, .detune_cents = 11, .drive = 0.5,
        .cutoff_hz = 1350, .key_tracking = 0.4, .resonance = 0.28, .envelope_octaves = 2.4,
        .filter = {0.008, 0.11, 0.3, 0.09}, .amplifier = {0.003, 0.2, 0.65, 0.04}},
    .high_pass_hz = 220, .ensemble = 0.2, .echo = 0.2, .reverb = 0.3, .pump_db = 2.5};

const instrument clavinet = {
    .voice = &(const voice_patch){
        .oscillators = 1, .pulse = 1, .width = 0.18, .drive = 0.6,
        .cutoff_hz = 900, .key_tracking = 0.3, .resonance = 0.62, .envelope_octaves = 2.4,
        .filter = {0.004, 0.05, 0, 0.03}, .amplifier = {0.002, 0.07, 0.2, 0.015}},
    .high_pass_hz = 350, .reverb = 0.15};

const instrument soft_lead = {
    .voice = &(const voice_patch){
        .oscillators = 2, .detune_cents = 6, .pulse = 1, .width = 0.32, .width_swing = 0.05,
        .vibrato_cents = 22, .drive = 0.6,
        .cutoff_hz = 1450, .key_tracking = 0.6, .resonance = 0.3, .envelope_octaves = 1.5,
        .filter = {0.006, 0.16, 0.35, 0.1}, .amplifier = {0.005, 0.3, 0.75, 0.045}},
    .high_pass_hz = 250, .echo = 0.3, .reverb = 0.28};

const instrument saw_lead = {
    .voice = &(const voice_patch){
        .oscillators = 3, .detune_cents = 9, .pulse = 0.4, .width = 0.25, .vibrato_cents = 28, .drive = 0.9,
        .cutoff_hz = 2100, .key_tracking = 0.5, .resonance = 0.35, .envelope_octaves = 1.6,
        .filter = {0.005, 0.14, 0.45, 0.1}, .amplifier = {0.004, 0.3, 0.8, 0.035}},
    .high_pass_hz = 250, .echo = 0.26, .reverb = 0.26};

const instrument bell = {
    .voice = &(const voice_patch){
        .oscillators = 2, .detune_cents = 5, .pulse = 1, .width = 0.5, .drive = 0.4,
        .cutoff_hz = 1000, .key_tracking = 0.8, .resonance = 0.15, .envelope_octaves = 1.8,
        .filter = {0.001, 0.05, 0, 0.05}, .amplifier = {0.001, 0.16, 0, 0.11}},
    .high_pass_hz = 500, .echo = 0.3, .reverb = 0.4};

const instrument pluck = {
    .voice = &(const voice_patch){
        .oscillators = 2, .detune_cents = 7, .pulse = 1, .width = 0.3, .width_swing = 0.1, .drive = 0.6,
        .cutoff_hz = 900, .key_tracking = 0.5, .resonance = 0.5, .envelope_octaves = 2.7,
        .filter = {0.001, 0.05, 0, 0.05}, .amplifier = {0.001, 0.09, 0.2, 0.04}},
    .high_pass_hz = 260, .echo = 0.36, .reverb = 0.2, .pump_db = 3};

const instrument squelch = {
    .voice = &(const voice_patch){
        .oscillators = 1, .drive = 0.9,
        .cutoff_hz = 950, .key_tracking = 0.3, .resonance = 0.8, .envelope_octaves = 2.2,
        .filter = {0.001, 0.06, 0, 0.05}, .amplifier = {0.001, 0.12, 0.4, 0.025}},
    .high_pass_hz = 260, .echo = 0.3, .reverb = 0.15, .pump_db = 3};

const instrument pad = {
    .voice = &(const voice_patch){
        .oscillators = 2, .detune_cents = 8, .pulse = 0.5, .width = 0.3, .width_swing = 0.15, .drive = 0.3,
        .cutoff_hz = 2800, .key_tracking = 0.3, .resonance = 0.3, .envelope_octaves = 0.6,
        .filter = {0.4, 0.8, 0.5, 0.2}, .amplifier = {0.04, 1, 0.9, 0.08}},
    .high_pass_hz = 350, .ensemble = 0.55, .reverb = 0.45, .pump_db = 7};

const instrument violins = {
    .voice = &(const voice_patch){
        .oscillators = 3, .detune_cents = 7, .vibrato_cents = 14, .drive = 0.3,
        .cutoff_hz = 4200, .key_tracking = 0.3, .resonance = 0.1, .envelope_octaves = 0.6,
        .filter = {0.03, 0.2, 0.6, 0.1}, .amplifier = {0.02, 0.3, 0.8, 0.05}},
    .high_pass_hz = 400, .ensemble = 0.4, .reverb = 0.45, .pump_db = 3};

/* Held for two bars. */
const instrument riser = {
    .voice = &(const voice_patch){
        .noise = 1, .drive = 0.6,
        .cutoff_hz = 600, .resonance = 0.75, .envelope_octaves = 4,
        .filter = {3.8, 1, 1, 0.2}, .amplifier = {3, 1, 1, 0.07}},
    .high_pass_hz = 400, .reverb = 0.4, .pump_db = 6};

/* clang-format on */
