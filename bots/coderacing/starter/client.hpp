// A client for CodeRacing's binary protocol. Write a driver, and hand its type to play().
//
// Lengths are in the track's units (a tile is 800 wide), times in ticks and angles in radians.
// x runs to the right and y downwards, so angles grow clockwise.

#pragma once

#include <arpa/inet.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <bit>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace client {

static_assert(std::endian::native == std::endian::little, "values are copied as they are sent");

enum class Tile : int8_t {
    empty, vertical, horizontal,
    left_top_corner, right_top_corner, left_bottom_corner, right_bottom_corner,
    left_headed_t, right_headed_t, top_headed_t, bottom_headed_t,
    crossroads, unknown
};
enum class Direction : int8_t { left, right, up, down };
enum class CarType : int8_t { buggy, jeep };
enum class ProjectileType : int8_t { washer, tyre };
enum class BonusType : int8_t { repair_kit, ammunition, nitro, oil, points };

// Power and wheel are wishes from -1 to 1, which the car follows gradually.
struct Move {
    double power = 0;
    bool brake = false;
    double wheel = 0;
    bool throw_projectile = false, nitro = false, oil = false;
};

// The head of the game's description. The rest, which is the same in every race, is skipped.
struct Game {
    int64_t random_seed;
    int32_t tick_count, width, height;
    double tile_size, tile_margin;
    int32_t laps, lap_time, frozen_ticks;
};

struct Player {
    int64_t id;
    bool own;
    std::string name;
    bool faulted;
    int32_t score;
};

struct Unit {
    int64_t id;
    double mass, x, y, vx, vy, angle, spin;
};

struct Car : Unit {
    double length, width;
    int64_t player;
    int32_t teammate;
    bool own;
    CarType type;
    int32_t projectiles, nitro_charges, oil_canisters;
    int32_t throw_cooldown, nitro_cooldown, oil_cooldown, nitro_ticks, oiled_ticks;
    double durability, power, wheel;
    int32_t waypoint, waypoint_column, waypoint_row;
    bool finished;
};

struct Projectile : Unit {
    double radius;
    int64_t thrower, player;
    ProjectileType type;
};

struct Bonus : Unit {
    double length, width;
    BonusType type;
};

struct Slick : Unit {
    double radius;
    int32_t life;
};

struct Waypoint {
    int32_t column, row;
};

struct World {
    int32_t tick, tick_count, last_tick, width, height;
    std::vector<Car> own_cars, cars;
    std::vector<Player> players;
    std::vector<Projectile> projectiles;
    std::vector<Bonus> bonuses;
    std::vector<Slick> slicks;
    std::string map_name;
    std::vector<std::vector<Tile>> tiles;  // [column][row]
    std::vector<Waypoint> waypoints;
    Direction start_direction;
};

// The program ends, quietly, when the race is over or the connection closes.
class Connection {
public:
    Connection(const char* host, int port) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
        sockaddr_in address{};
        address.sin_family = AF_INET;
        address.sin_port = htons(port);
        inet_pton(AF_INET, host, &address.sin_addr);
        if (connect(socket_, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
            std::perror("cannot reach the referee");
            std::exit(1);
        }
        int on = 1;
        setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
        std::signal(SIGPIPE, SIG_IGN);
        input_ = fdopen(socket_, "rb");
    }

    // Returns the number of cars that this bot drives.
    int32_t shake_hands(const std::string& token) {
        put(Message::token, int32_t(token.size()));
        output_ += token;
        send_output();
        int32_t team_size;
        expect(Message::team_size);
        get(team_size);
        put(Message::version, int32_t(2));
        send_output();
        return team_size;
    }

    Game read_game() {
        Game game;
        char skipped[332];
        expect(Message::game);
        get_record(game.random_seed, game.tick_count, game.width, game.height, game.tile_size,
                   game.tile_margin, game.laps, game.lap_time, game.frozen_ticks, skipped);
        return game;
    }

    // The track is sent whole with the first world; after that, only tiles, when they change.
    void update(World& world) {
        bool is_first = world.tiles.empty();
        expect(Message::world);
        get_record(world.own_cars);
        get_record(world.tick, world.tick_count, world.last_tick, world.width, world.height,
                   world.players, world.cars, world.projectiles, world.bonuses, world.slicks);
        if (is_first) get(world.map_name);
        std::vector<std::vector<Tile>> tiles;
        get(tiles);
        if (!tiles.empty()) world.tiles = tiles;
        if (is_first) get_all(world.waypoints, world.start_direction);
    }

    void send_moves(const std::vector<Move>& moves) {
        put(Message::moves, int32_t(moves.size()));
        for (const Move& move : moves)
            put(true, move.power, move.brake, move.wheel, move.throw_projectile, move.nitro, move.oil);
        send_output();
    }

private:
    enum class Message : int8_t { game_over = 1, token, team_size, version, game, world, moves };

    int socket_;
    std::FILE* input_;
    std::string output_;

    void put(const auto&... values) {
        (output_.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
    }

    void send_output() {
        if (write(socket_, output_.data(), output_.size()) != ssize_t(output_.size())) std::exit(0);
        output_.clear();
    }

    void expect(Message wanted) {
        Message message;
        get(message);
        if (message == wanted) return;
        if (message == Message::game_over) std::exit(0);
        std::fprintf(stderr, "expected a message of type %d, not %d\n", int(wanted), int(message));
        std::exit(1);
    }

    void get_all(auto&... values) { (get(values), ...); }

    // Every record opens with a flag "present".
    void get_record(auto&... fields) {
        bool present;
        get_all(present, fields...);
    }

    void get_unit(Unit& unit, auto&... more) {
        get_record(unit.id, unit.mass, unit.x, unit.y, unit.vx, unit.vy, unit.angle, unit.spin, more...);
    }

    void get_array(auto& items) {
        int32_t count;
        get(count);
        items.resize(count);
        for (auto& item : items) get(item);
    }

    template <typename Plain>
    void get(Plain& value) {
        if (std::fread(&value, sizeof value, 1, input_) != 1) std::exit(0);
    }

    template <typename Item>
    void get(std::vector<Item>& items) { get_array(items); }
    void get(std::string& text) { get_array(text); }

    void get(Waypoint& waypoint) {
        int32_t count;
        get_all(count, waypoint.column, waypoint.row);
    }

    void get(Player& player) {
        get_record(player.id, player.own, player.name, player.faulted, player.score);
    }

    void get(Car& car) {
        get_unit(car, car.length, car.width, car.player, car.teammate, car.own, car.type,
                 car.projectiles, car.nitro_charges, car.oil_canisters,
                 car.throw_cooldown, car.nitro_cooldown, car.oil_cooldown, car.nitro_ticks,
                 car.oiled_ticks, car.durability, car.power, car.wheel,
                 car.waypoint, car.waypoint_column, car.waypoint_row, car.finished);
    }

    void get(Projectile& shot) { get_unit(shot, shot.radius, shot.thrower, shot.player, shot.type); }
    void get(Bonus& bonus) { get_unit(bonus, bonus.length, bonus.width, bonus.type); }
    void get(Slick& slick) { get_unit(slick, slick.radius, slick.life); }
};

// Connects to the referee that the command line names, and drives until the race is over.
// A Driver is made from the Game for each car, and has `Move move(const Car&, const World&)`.
template <typename Driver>
int play(int argc, char** argv) {
    if (argc < 4) {
        std::fputs("the referee starts this bot with three arguments: HOST PORT TOKEN\n", stderr);
        return 1;
    }
    Connection connection(argv[argc - 3], std::atoi(argv[argc - 2]));
    int32_t team_size = connection.shake_hands(argv[argc - 1]);
    std::vector<Driver> drivers(team_size, Driver{connection.read_game()});
    World world;
    while (true) {
        connection.update(world);
        std::vector<Move> moves;
        for (const Car& car : world.own_cars) moves.push_back(drivers[car.teammate].move(car, world));
        connection.send_moves(moves);
    }
}

}  // namespace client
