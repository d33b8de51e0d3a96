#include "wander.h"

#include <math.h>

static baton_vec2 choose_velocity(baton_random *random) {
    const double speed_m_per_s = 3;
    double direction = 2 * acos(-1) * baton_random_unit(random);
    baton_vec2 velocity = {speed_m_per_s * cos(direction), speed_m_per_s * sin(direction)};
    return velocity;
}

wanderer wanderer_start(baton_random *random, double side_m) {
    wanderer one;
    one.position.x = side_m * baton_random_unit(random);
    one.position.y = side_m * baton_random_unit(random);
    one.velocity = one.wanted = choose_velocity(random);
    return one;
}

void wanderer_step(wanderer *one, baton_random *random) {
    if (baton_random_unit(random) < 0.05) one->wanted = choose_velocity(random);
    one->velocity.x += (one->wanted.x - one->velocity.x) / 15;
    one->velocity.y += (one->wanted.y - one->velocity.y) / 15;
    one->position.x += one->velocity.x / WANDER_RATE_HZ;
    one->position.y += one->velocity.y / WANDER_RATE_HZ;
}

double wanderer_yaw(const wanderer *one) {
    return atan2(one->velocity.y, one->velocity.x);
}
