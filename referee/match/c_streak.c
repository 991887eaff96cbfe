/* The twin of streak.py, which explains it. After each context switch the processor's caches are
   cold, so these few lines cost the interpreter about as much as their system calls. */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <poll.h>
#include <structmember.h>
#include <time.h>
#include <unistd.h>

#define QUICK_WAIT_MS 3
#define INSTANT_MS 0.5
#define READ_BYTES 4096

typedef struct {
    PyObject_HEAD
    PyObject *replies, *micros, *size_of;
    double time_scale, began, used_ms, limit_share, until;
    int input_fd, reply_fd, stderr_fd, turns_left;
} Streak;

static PyObject *invalid_reply;

/* The clock of time.perf_counter. */
static double now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

static PyObject *streak_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    PyObject *replies, *micros;
    double scale;
    if (!PyArg_ParseTuple(arguments, "O!O!d", &PyList_Type, &replies, &PyList_Type, &micros, &scale))
        return NULL;
    Streak *self = (Streak *)type->tp_alloc(type, 0);
    if (self) {
        self->replies = Py_NewRef(replies);
        self->micros = Py_NewRef(micros);
        self->time_scale = scale;
    }
    return (PyObject *)self;
}

static void streak_free(Streak *self) {
    Py_XDECREF(self->replies);
    Py_XDECREF(self->micros);
    Py_XDECREF(self->size_of);
    Py_TYPE(self)->tp_free(self);
}

static PyObject *streak_open(Streak *self, PyObject *arguments) {
    PyObject *size_of;
    if (!PyArg_ParseTuple(arguments, "(iii)Odi", &self->input_fd, &self->reply_fd, &self->stderr_fd,
                          &size_of, &self->until, &self->turns_left))
        return NULL;
    Py_XSETREF(self->size_of, size_of == Py_None ? NULL : Py_NewRef(size_of));
    Py_RETURN_NONE;
}

static PyObject *streak_close(Streak *self, PyObject *unused) {
    self->turns_left = 0;
    Py_RETURN_NONE;
}

/* Gives how many bytes it has read into the chunk. */
static ssize_t exchange(Streak *self, PyObject *data, ssize_t *sent, char *chunk) {
    struct pollfd ends[] = {{self->reply_fd, POLLIN, 0}, {self->stderr_fd, POLLIN, 0}};
    ssize_t size = 0;
    Py_BEGIN_ALLOW_THREADS
    *sent = write(self->input_fd, PyBytes_AS_STRING(data), PyBytes_GET_SIZE(data));
    if (*sent == PyBytes_GET_SIZE(data) && poll(ends, 2, QUICK_WAIT_MS) == 1 && ends[0].revents)
        size = read(self->reply_fd, chunk, READ_BYTES);
    Py_END_ALLOW_THREADS
    *sent = Py_MAX(*sent, 0);
    return Py_MAX(size, 0);
}

/* This and the next give NULL if the chunk is anything but one reply, or if they have raised. */
static PyObject *as_lines(const char *chunk, ssize_t size, long lines) {
    for (ssize_t at = 0; at < size; at++) {
        if (chunk[at] == '\r') return NULL;
        lines -= chunk[at] == '\n';
    }
    return lines == 0 && chunk[size - 1] == '\n' ? PyBytes_FromStringAndSize(chunk, size - 1) : NULL;
}

static PyObject *as_message(const char *chunk, ssize_t size, PyObject *size_of) {
    PyObject *message = PyBytes_FromStringAndSize(chunk, size);
    PyObject *told = message ? PyObject_CallOneArg(size_of, message) : NULL;
    if (!told && PyErr_ExceptionMatches(invalid_reply)) PyErr_Clear();
    if (!told || told == Py_None || PyLong_AsSsize_t(told) != size) Py_CLEAR(message);
    Py_XDECREF(told);
    return message;
}

static PyObject *streak_ask(Streak *self, PyObject *const *arguments, Py_ssize_t count) {
    double now;
    if (!self->turns_left || (now = now_s()) >= self->until) Py_RETURN_NONE;
    if (count != 3 || !PyBytes_Check(arguments[0]))
        return PyErr_Format(PyExc_TypeError, "expected bytes, lines and a limit");
    long lines = PyLong_AsLong(arguments[1]);
    double limit_ms = PyFloat_AsDouble(arguments[2]) * self->time_scale;
    if (PyErr_Occurred()) return NULL;

    char chunk[READ_BYTES];
    self->began = now;
    ssize_t sent, size = exchange(self, arguments[0], &sent, chunk);
    double ms = (now_s() - now) * 1000, share = ms / limit_ms;
    PyObject *reply = NULL;
    if (size && ms <= INSTANT_MS && share <= 1)
        reply = self->size_of ? as_message(chunk, size, self->size_of) : as_lines(chunk, size, lines);
    if (!reply) {
        self->turns_left = 0;
        return PyErr_Occurred() ? NULL : Py_BuildValue("ny#", sent, chunk, size);
    }
    PyObject *micros = PyLong_FromDouble(ms * 1000);
    if (!micros || PyList_Append(self->replies, reply) || PyList_Append(self->micros, micros))
        Py_CLEAR(reply);
    Py_XDECREF(micros);
    self->used_ms += ms;
    self->limit_share = Py_MAX(self->limit_share, share);
    self->turns_left--;
    return reply;
}

static PyTypeObject streak_type = {
    PyVarObject_HEAD_INIT(NULL, 0)
    .tp_name = "referee.match.c_streak.Streak",
    .tp_basicsize = sizeof(Streak),
    .tp_new = streak_new,
    .tp_dealloc = (destructor)streak_free,
    .tp_methods = (PyMethodDef[]){
        {"open", (PyCFunction)streak_open, METH_VARARGS},
        {"close", (PyCFunction)streak_close, METH_NOARGS},
        {"ask", (PyCFunction)(void (*)(void))streak_ask, METH_FASTCALL},
        {NULL},
    },
    .tp_members = (PyMemberDef[]){
        {"began", T_DOUBLE, offsetof(Streak, began), READONLY},
        {"used_ms", T_DOUBLE, offsetof(Streak, used_ms), READONLY},
        {"limit_share", T_DOUBLE, offsetof(Streak, limit_share), READONLY},
        {NULL},
    },
};

PyMODINIT_FUNC PyInit_c_streak(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "referee.match.c_streak", NULL, -1};
    PyObject *contract = PyImport_ImportModule("engines.contract");
    invalid_reply = contract ? PyObject_GetAttrString(contract, "InvalidReply") : NULL;
    Py_XDECREF(contract);
    PyObject *module = invalid_reply ? PyModule_Create(&definition) : NULL;
    if (module && PyModule_AddType(module, &streak_type)) Py_CLEAR(module);
    return module;
}
