// Generated from the routes by `nox -s docs`.

export type Reads = {
};

export type Writes = {
};
