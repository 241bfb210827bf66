macro_rules! unit {
    ($name:ident, $symbol:literal) => {
        pub struct $name(pub u32);

        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
                write!(f, "{} {}", self.0, $symbol)
            }
        }
    };
}

unit!(Metres, "m");
unit!(Seconds, "s");

pub trait Width {
    fn width(self) -> u32;
}

macro_rules! widths {
    ($($kind:ty),*) => {$(
        impl Width for $kind {
            fn width(self) -> u32 {
                <$kind>::BITS
            }
        }
    )*};
}

widths!(u8, u16);
