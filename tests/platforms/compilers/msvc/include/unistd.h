#error "Wine has this header, and Microsoft doesn't."
