// Swift cannot call libcurl's variadic functions, so each type of argument gets one of its own.
#include <curl/curl.h>

typedef size_t (*data_callback)(char *, size_t, size_t, void *);
typedef int (*progress_callback)(void *, curl_off_t, curl_off_t, curl_off_t, curl_off_t);

static inline CURLcode set_number(CURL *handle, CURLoption option, long value) {
    return curl_easy_setopt(handle, option, value);
}

static inline CURLcode set_text(CURL *handle, CURLoption option, const char *value) {
    return curl_easy_setopt(handle, option, value);
}

static inline CURLcode set_pointer(CURL *handle, CURLoption option, const void *value) {
    return curl_easy_setopt(handle, option, value);
}

static inline CURLcode set_data_callback(CURL *handle, CURLoption option, data_callback value) {
    return curl_easy_setopt(handle, option, value);
}

static inline CURLcode set_progress_callback(CURL *handle, progress_callback value) {
    return curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, value);
}

static inline int active_socket(CURL *handle) {
    curl_socket_t socket = -1;
    curl_easy_getinfo(handle, CURLINFO_ACTIVESOCKET, &socket);
    return socket;
}
