# shellcheck shell=bash
# Protocol buffers, built in hex.

varint() {
	local value=$1
	while ((value < 0 || value > 127)); do
		printf %02x $((value & 127 | 128))
		value=$((value >> 7 & (1 << 57) - 1))
	done
	printf %02x "$value"
}

number() {
	varint $(($1 << 3)) && varint "$2"
}

# message FIELD HEX...
message() {
	local IFS='' body
	body="${*:2}"
	varint $(($1 << 3 | 2)) && varint $((${#body} / 2)) && printf %s "$body"
}
