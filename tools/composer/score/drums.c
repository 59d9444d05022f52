#include "score/instruments.h"

/* A tone is level, start Hz, end Hz, fall, decay. Drums that ring are tuned to A or E, which suit every chord. */
/* clang-format off */

/* The second tone is a knock, which is all of the kick that a phone can play. */
const instrument kick = {
    .drum = &(const drum_patch){
        .tones = {{1, 230, 55, 0.02, 0.06}, {0.95, 1100, 370, 0.005, 0.016}},
        .rattle = {.level = 0.5, .centre_hz = 2600, .q = 0.6, .decay_s = 0.006}, .drive = 1.9},
    .high_pass_hz = 35};

const instrument snare = {
    .drum = &(const drum_patch){
        .tones = {{0.6, 330, 220, 0.01, 0.035}, {0.6, 600, 440, 0.008, 0.028}},
        .rattle = {.level = 0.8, .centre_hz = 3200, .q = 0.4, .decay_s = 0.055}, .drive = 1.6},
    .reverb = 0.3};

const instrument clap = {
    .drum = &(const drum_patch){
        .rattle = {.level = 1.3, .centre_hz = 1400, .q = 0.8, .decay_s = 0.05, .early_bursts = 2}, .drive = 2},
    .reverb = 0.45};

const instrument closed_hat = {
    .drum = &(const drum_patch){
        .rattle = {.level = 1, .centre_hz = 8500, .q = 0.9, .decay_s = 0.017, .metal = 0.6}, .drive = 1.5},
    .high_pass_hz = 3500};

const instrument open_hat = {
    .drum = &(const drum_patch){
        .rattle = {.level = 1, .centre_hz = 7500, .q = 0.9, .decay_s = 0.07, .metal = 0.65}, .drive = 1.2},
    .high_pass_hz = 3500, .reverb = 0.1};

const instrument ride = {
    .drum = &(const drum_patch){
        .rattle = {.level = 1, .centre_hz = 6000, .q = 1.4, .decay_s = 0.16, .metal = 0.88}, .drive = 0.8},
    .high_pass_hz = 2500, .pump_db = 4};

const instrument crash = {
    .drum = &(const drum_patch){
        .rattle = {.level = 1, .centre_hz = 5500, .q = 0.5, .decay_s = 0.5, .metal = 0.55}, .drive = 1},
    .high_pass_hz = 1500, .reverb = 0.3};

const instrument high_tom = {
    .drum = &(const drum_patch){
        .tones = {{1, 620, 330, 0.045, 0.07}},
        .rattle = {.level = 0.25, .centre_hz = 2000, .q = 0.6, .decay_s = 0.012}, .drive = 1.8},
    .reverb = 0.35};

const instrument low_tom = {
    .drum = &(const drum_patch){
        .tones = {{1, 440, 220, 0.06, 0.08}},
        .rattle = {.level = 0.25, .centre_hz = 1500, .q = 0.6, .decay_s = 0.012}, .drive = 2.4},
    .reverb = 0.35};

const instrument high_conga = {
    .drum = &(const drum_patch){
        .tones = {{1, 540, 440, 0.006, 0.05}, {0.35, 1100, 1010, 0.006, 0.018}},
        .rattle = {.level = 0.3, .centre_hz = 2400, .q = 0.8, .decay_s = 0.007}, .drive = 1.6},
    .reverb = 0.25};

const instrument low_conga = {
    .drum = &(const drum_patch){
        .tones = {{1, 410, 330, 0.008, 0.07}, {0.4, 830, 757, 0.008, 0.025}},
        .rattle = {.level = 0.25, .centre_hz = 1800, .q = 0.8, .decay_s = 0.007}, .drive = 1.8},
    .reverb = 0.25};

/* Driven hard, so that the two tones clash into a clank. */
const instrument cowbell = {
    .drum = &(const drum_patch){
        .tones = {{1, 659, 659, 0, 0.04}, {0.8, 880, 880, 0, 0.032}}, .drive = 3},
    .high_pass_hz = 550, .reverb = 0.25};

const instrument clave = {
    .drum = &(const drum_patch){.tones = {{1, 2000, 1760, 0.002, 0.018}}, .drive = 1.4},
    .echo = 0.25, .reverb = 0.4};

const instrument shaker = {
    .drum = &(const drum_patch){
        .rattle = {.level = 1, .centre_hz = 5600, .q = 1.3, .decay_s = 0.026, .early_bursts = 1}, .drive = 1},
    .high_pass_hz = 2500, .reverb = 0.1};

const instrument tambourine = {
    .drum = &(const drum_patch){
        .tones = {{0.2, 5230, 5230, 0, 0.05}, {0.2, 7310, 7310, 0, 0.04}},
        .rattle = {.level = 1, .centre_hz = 8000, .q = 2.5, .decay_s = 0.055, .metal = 0.5, .early_bursts = 1},
        .drive = 1.2},
    .high_pass_hz = 3000, .reverb = 0.25};

const instrument zap = {
    .drum = &(const drum_patch){.tones = {{1, 2000, 330, 0.08, 0.09}}, .drive = 1.3},
    .echo = 0.3, .reverb = 0.35};

/* clang-format on */
